package ingest_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/jobs/jobstest"
)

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
