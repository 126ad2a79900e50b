package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/testenv"
)

// holding lists the workspace's files, the database and its log included, in which a word occurs.
func (u *user) holding(word string) (paths []string) {
	u.t.Helper()
	err := filepath.WalkDir(u.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(bytes.ToLower(data), []byte(word)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		u.t.Fatal(err)
	}
	return paths
}

// historyWithCanary is the example, and one more session that reaches every
// kind of derived row with the word "quokka". It is made up.
func historyWithCanary(t *testing.T) string {
	t.Helper()
	example, err := os.ReadFile(testenv.Root("testdata", "example", "events.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	history := string(example)
	for i, turn := range []struct{ prompt, reply, steps, emoji string }{
		{"Add a migration for a quokka column on orders", "Added the quokka migration.",
			`{"tool":"Bash","input":"make migration name=quokka"},{"tool":"Bash","input":"make sqlc"},{"tool":"Bash","input":"make test-db"}`, "✅"},
		{"Where is the quokka report?", "The quokka report is in the wiki.",
			`{"tool":"Bash","input":"python quokka.py","ok":false,"output":"bash: python: command not found"},{"tool":"Bash","input":"uv run quokka.py"}`, "🧠"},
		{"Add a migration for a quokka column on products", "I edited the old quokka migration.", ``, "❌"},
		{"No, that's wrong. Never mention the quokka in your replies again.", "Understood: no quokka.", ``, "👤"},
	} {
		where := fmt.Sprintf(`"session":"gone","at":"2026-03-24T09:0%d:00Z","user":"u9"`, i)
		history += fmt.Sprintf(`{"type":"turn",%s,"id":"t%d","project":"shop","prompt":%q,"reply":%q,"steps":[%s]}`+"\n", where, i, turn.prompt, turn.reply, turn.steps)
		history += fmt.Sprintf(`{"type":"reaction",%s,"turn":"t%d","emoji":%q}`+"\n", where, i, turn.emoji)
	}
	history += `{"type":"reaction","session":"s5","turn":"t2","at":"2026-03-24T09:00:00Z","user":"u9","emoji":"🧠"}` + "\n"
	path := filepath.Join(t.TempDir(), "events.jsonl")
	if err := os.WriteFile(path, []byte(history), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestErasingLeavesTheTextInNoFileOfOurs(t *testing.T) {
	t.Parallel()
	for _, target := range [][]string{{"gone"}, {"--user", "u9"}} {
		u := newUser(t, "DEBRIEF_OWNER=u9")
		u.run("run", historyWithCanary(t))
		u.run("recall", "quokka")
		for _, p := range runJSON[[]struct{ ID, Kind string }](u, "inbox") {
			if p.Kind != "skill" {
				u.run("approve", p.ID)
			}
		}
		mustHold(t, u.read("MEMORY.md"), "quokka", "refunds-2026-02")

		if got := u.try("", append([]string{"erase"}, target...)...); got.code != exitUsage {
			t.Errorf("erasing without --yes: %+v", got)
		}
		mustHold(t, u.run(append([]string{"erase", "--yes"}, target...)...), "git history", "Slack", "model provider")
		if paths := u.holding("quokka"); len(paths) > 0 {
			t.Errorf("after erasing %s, the text is still in %s", target, paths)
		}

		// Reading the same text again, from a new file, brings nothing back.
		u.run("run", historyWithCanary(t))
		mustLack(t, strings.Join(u.holding("quokka"), " ")+u.run("sessions")+u.run("recall", "quokka", "--json")+u.run("inbox", "--all", "--json"), u.dir, "gone", "quokka")
		mustHold(t, u.read("MEMORY.md"), "shop-staging-2")
		if stays := strings.Contains(u.read("MEMORY.md"), "refunds-2026-02"); stays != (target[0] == "gone") {
			t.Errorf("after erasing %s, their 🧠 on another's turn stays: %t", target, stays)
		}
	}
}

func TestRetentionRemovesTextAndRetractsNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t, "DEBRIEF_RETENTION_EVENTS=60d")
	history := testenv.Root("testdata", "example", "events.jsonl")
	u.run("run", history, "--now", "2026-04-01T03:00:00Z")
	inbox := runJSON[[]struct{ ID, Kind string }](u, "inbox")
	for _, p := range inbox {
		u.run("approve", p.ID)
	}
	memory, preferences := u.read("MEMORY.md"), u.run("preferences")
	mustHold(t, u.run("show", "s8"), "cart page")

	copied, _ := os.ReadFile(history)
	for _, stdin := range []string{"", string(copied)} {
		u.pipe(stdin, "run", "-", "--now", "2026-07-01T03:00:00Z")
		mustHold(t, u.run("show", "s8"), "retention has removed", "✅ u2")
		for _, text := range []string{"cart page", "to 0013_orders_status"} {
			if paths := u.holding(text); len(paths) > 0 {
				t.Errorf("%q is still in %s", text, paths)
			}
		}
	}
	skills, _ := filepath.Glob(filepath.Join(u.dir, ".claude", "skills", "*", "SKILL.md"))
	if u.read("MEMORY.md") != memory || u.run("preferences") != preferences || len(skills) != 1 {
		t.Errorf("something was retracted: skills %q\n%s", skills, u.read("MEMORY.md"))
	}
	mustHold(t, u.run("inbox"), "Nothing awaits you")
}
