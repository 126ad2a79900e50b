package sources_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/sources"
	"github.com/debrief-dev/debrief/internal/testenv"
	"github.com/debrief-dev/debrief/schemas"
)

// FuzzStream reaches every format's parser. Whatever they are given, the store must be able to take what they give.
func FuzzStream(f *testing.F) {
	for _, name := range []string{"claude.jsonl", "codex.jsonl", "openai.jsonl", "yui.json", "yui.csv", "slack/general/2026-03-02.json"} {
		seed, err := os.ReadFile(testenv.Root("testdata", "formats", name))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Add([]byte(`{"type":"turn","session":"s","id":"t","at":"2026-03-02T09:00:00Z","prompt":"hi","steps":[{"tool":"Bash"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := sources.Reader{Reactions: schemas.DefaultReactions(), Emit: func(batch sources.Batch) error {
			for _, turn := range batch.Turns {
				hasSession := slices.ContainsFunc(batch.Sessions, func(s domain.Session) bool { return s.ID == turn.Session })
				if !hasSession || domain.SessionOf(turn.ID) != turn.Session || turn.AnswerAt > len(turn.Reply) {
					t.Errorf("unfit turn %+v", turn)
				}
			}
			return nil
		}}
		if err := reader.Stream(t.Context(), bytes.NewReader(data), "input"); err != nil {
			t.Error(err)
		}
	})
}
