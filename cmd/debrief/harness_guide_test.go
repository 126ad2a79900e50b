package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/testenv"
	"github.com/debrief-dev/debrief/internal/textfile"
)

// codeBlocks returns the blocks of a Markdown page in the checkout that are fenced as ```language.
func codeBlocks(t testing.TB, page, language string) (blocks []string) {
	t.Helper()
	text, err := textfile.Read(testenv.Root(page))
	if err != nil {
		t.Fatal(err)
	}
	fenced := regexp.MustCompile("(?ms)^```(\\w*)\\s*?\n(.*?)^```")
	for _, match := range fenced.FindAllStringSubmatch(string(text), -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return blocks
}

// follow runs a page's ```sh blocks in order, as one script, and returns what
// they printed. Commands that a test cannot run are fenced as ```console instead.
func (u *user) follow(page string) string {
	u.t.Helper()
	return u.shell(strings.Join(codeBlocks(u.t, page, "sh"), "\n"))
}

// shell runs a script in the workspace. Every command in it must succeed.
func (u *user) shell(script string) string {
	u.t.Helper()
	path := filepath.Join(u.t.TempDir(), "script.sh")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		u.t.Fatal(err)
	}
	command := exec.CommandContext(u.t.Context(), "sh", "-eu", path)
	command.Dir, command.Env = u.dir, u.env
	printed, err := command.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%v in:\n%s\nIt printed:\n%s", err, script, printed)
	}
	return string(printed)
}
