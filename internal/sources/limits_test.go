// One goroutine reads hundreds of MB here, which takes the race detector minutes.
//go:build !race

package sources_test

import (
	"io"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/sources"
	"github.com/debrief-dev/debrief/schemas"
)

// endless gives one byte for ever.
type endless byte

func (e endless) Read(into []byte) (int, error) {
	for filled := copy(into, []byte{byte(e)}); filled < len(into); filled *= 2 {
		copy(into[filled:], into[:filled])
	}
	return len(into), nil
}

func TestASecondRecordThatIsRefusedIsNamedAndTheRestIsKept(t *testing.T) {
	event := func(id string) string {
		return `{"type":"turn","session":"s","id":"` + id + `","at":"2026-03-02T09:00:00Z","prompt":"hello"}`
	}
	chat := func(role string) string { return `{"messages":[{"role":"` + role + `","content":"hello"}]}` + "\n" }
	for _, c := range []struct {
		before  string
		middle  io.Reader
		after   string
		turns   int
		problem string
	}{
		{event("1") + "\n", io.LimitReader(endless('x'), sources.MaxRecord+1), "\n" + event("2"), 2, "big:2: the record is over 128 MB"},
		{event("1") + ",\n" + `{"a":`, io.LimitReader(endless('['), 1_000_000), "\n" + event("2"), 2, "big:2: not valid JSON (exceeded max depth)"},
		{"[" + event("1") + ",\n" + `{"prompt":"`, endless('x'), "", 1, "big:2: the record is over 32 MB"},
		{"id,sender,body,created_at\n1,user,hello,2026-03-02T09:00:00Z\n2,user,", endless('x'), "", 1, "big:3: the record is over 32 MB"},
		{chat("user"), strings.NewReader(chat("narrator")), chat("Human"), 2, "big:2: message 1 has no known role"},
	} {
		var got sources.Batch
		reader := sources.Reader{Reactions: schemas.DefaultReactions(), Emit: func(batch sources.Batch) error {
			got.Append(batch)
			return nil
		}}
		err := reader.Stream(t.Context(), io.MultiReader(strings.NewReader(c.before), c.middle, strings.NewReader(c.after)), "big")
		if err != nil || len(got.Turns) != c.turns || len(got.Problems) != 1 || !strings.HasPrefix(got.Problems[0], c.problem) {
			t.Errorf("want %q; got %d turns, %q, %v", c.problem, len(got.Turns), got.Problems, err)
		}
	}
}
