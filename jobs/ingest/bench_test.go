package ingest_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/testenv"
	"github.com/debrief-dev/debrief/jobs/jobstest"
)

// BenchmarkIngestClaude reads 1 GB of real transcripts, copied under new ids, into an empty store.
func BenchmarkIngestClaude(b *testing.B) {
	samples := must(filepath.Glob(testenv.Shared(b, "samples", "claude-code", "projects", "*", "*.jsonl")))
	dir, size := b.TempDir(), 0
	for n := 0; size < 1<<30; n++ {
		id := fmt.Sprint(`":"`, n, "-")
		text := strings.NewReplacer(`"uuid":"`, `"uuid`+id, `"sessionId":"`, `"sessionId`+id).Replace(string(must(os.ReadFile(samples[n%len(samples)]))))
		write(b, filepath.Join(dir, fmt.Sprint(n, ".jsonl")), text)
		size += len(text)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		b.ReportMetric(float64(read(b, jobstest.New(b), dir).Turns), "turns")
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "peak-heap-MB")
}

// BenchmarkIngestEvents reads 100,000 turn events into an empty store.
func BenchmarkIngestEvents(b *testing.B) {
	const turns = 100_000
	file := must(os.Create(filepath.Join(b.TempDir(), "events.jsonl")))
	out := bufio.NewWriter(file)
	for n := range turns {
		fmt.Fprintf(out, `{"type":"turn","session":"s%d","id":"t%d","at":"2026-03-02T09:00:00Z","prompt":"Release version %[2]d","reply":%s,`+
			`"steps":[{"tool":"Bash","input":"make release"}]}`+"\n", n/10, n, must(json.Marshal(strings.Repeat("It is tagged. ", 20))))
	}
	same(b, out.Flush(), file.Close())
	for b.Loop() {
		same(b, read(b, jobstest.New(b), file.Name()).Turns, turns)
	}
}

// BenchmarkIngestUnchanged looks at 10,000 files of which none has changed.
func BenchmarkIngestUnchanged(b *testing.B) {
	w, dir := jobstest.New(b), b.TempDir()
	for n := range 10_000 {
		write(b, filepath.Join(dir, fmt.Sprint(n/100), fmt.Sprint(n, ".jsonl")), turnEvent(fmt.Sprint(n), "1", "hello"))
	}
	read(b, w, dir)
	for b.Loop() {
		same(b, read(b, w, dir).Turns, 0)
	}
}
