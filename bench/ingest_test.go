package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/testenv"
)

// BenchmarkIngestClaude reads 1 GB of real transcripts, copied under new ids, into an empty store.
func BenchmarkIngestClaude(b *testing.B) {
	originals, _ := filepath.Glob(testenv.Shared(b, "samples", "claude-code", "projects", "*", "*.jsonl"))
	history, size := b.TempDir(), 0
	for n := 0; size < 1<<30; n++ {
		original, err := os.ReadFile(originals[n%len(originals)])
		if err != nil {
			b.Fatal(err)
		}
		id := fmt.Sprint(`":"`, n, "-")
		text := strings.NewReplacer(`"uuid":"`, `"uuid`+id, `"sessionId":"`, `"sessionId`+id).Replace(string(original))
		if err := os.WriteFile(filepath.Join(history, fmt.Sprint(n, ".jsonl")), []byte(text), 0o644); err != nil {
			b.Fatal(err)
		}
		size += len(text)
	}
	figures := samples{}
	for b.Loop() {
		took := newPlace(b).debrief("ingest", history)
		figures.add("ingest", took)
		figures["MB/s"] = append(figures["MB/s"], float64(size)/1e6/took.seconds)
	}
	figures.report(b)
}
