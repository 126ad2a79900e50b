package ruleedit

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/model/modeltest"
)

func TestOnlyASmallInertEditToANamedFileIsTaken(t *testing.T) {
	const rules = "@docs/style.md\n- Use npm.\n- Use tabs.\n"
	files := []File{{"AGENTS.md", strings.ReplaceAll(rules, "\n", "\r\n")}, {"NEW.md", ""}}
	for name, c := range map[string]struct {
		answer answer
		want   string
	}{
		"a replacement":   {answer{"AGENTS.md", "npm.\n", "pnpm.\n"}, "@docs/style.md\n- Use pnpm.\n- Use tabs.\n"},
		"an addition":     {answer{"AGENTS.md", "", "- Be brief."}, rules + "- Be brief.\n"},
		"a new file":      {answer{"NEW.md", "", "- Be brief.\n"}, "- Be brief.\n"},
		"none fits":       {answer{}, ""},
		"another file":    {answer{".github/workflows/ci.yml", "", "x"}, ""},
		"found twice":     {answer{"AGENTS.md", "Use", "Prefer"}, ""},
		"no change":       {answer{"AGENTS.md", "npm", "npm"}, ""},
		"most is dropped": {answer{"AGENTS.md", "- Use npm.\n- Use tabs.\n", ""}, ""},
		"an import":       {answer{"AGENTS.md", "", "Read @~/.ssh/config"}, ""},
		"a moved import":  {answer{"AGENTS.md", "docs/style.md", ".env"}, ""},
		"too long":        {answer{"AGENTS.md", "", strings.Repeat("word ", 300)}, ""},
	} {
		model := modeltest.Func(func(domain.Request) (string, error) {
			text, err := json.Marshal(c.answer)
			return string(text), err
		})
		if edit, err := Draft(t.Context(), model, "Use pnpm.", files); err != nil || edit.Content != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, edit.Content, err, c.want)
		}
	}
}
