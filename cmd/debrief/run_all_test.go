package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// madeUpTranscript writes a Claude Code session in the user's home, from prompts and replies in turn.
func (u *user) madeUpTranscript(project, session string, messages ...string) string {
	u.t.Helper()
	var rows string
	for i, text := range messages {
		role := []string{"user", "assistant"}[i%2]
		rows += fmt.Sprintf(`{"type":%q,"uuid":"%02d-%s","sessionId":%q,"cwd":%q,"timestamp":"2026-03-02T09:%02d:00Z","message":{"role":%q,"content":[{"type":"text","text":%q}]}}`+"\n",
			role, i, session, session, project, i, role, text)
	}
	path := filepath.Join(u.home, ".claude", "projects", filepath.Base(project), session+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(rows), 0o644); err != nil {
		u.t.Fatal(err)
	}
	return path
}

func TestALessonStaysInItsProjectAndASharedOneIsProposedOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	shop, blog := filepath.Dir(u.write("shop/README", "")), filepath.Dir(u.write("blog/README", ""))
	const everywhere = "Stop putting emoji in your commit messages."
	u.madeUpTranscript(shop, "a", "Commit this", "Committed as ✨ Cart.", everywhere, "Amended.", "Which port?", "The shop listens on 8443.", "🧠")
	u.madeUpTranscript(blog, "b", "Commit this", "Committed as ✨ Feed.", everywhere, "Amended.", "From now on, never publish your drafts on Fridays.", "Understood.")

	type result struct {
		Ingested struct{ Sessions int }
		Projects []struct{ Dir string }
		Shared   []struct{ ID, Text string }
	}
	if dry := runJSON[result](u, "run", "--all", "--dry-run"); dry.Ingested.Sessions != 2 || u.read("shop/MEMORY.md") != "" {
		t.Fatalf("dry run: %+v", dry)
	}
	u.run("run", "--all")
	got := runJSON[result](u, "run", "--all")
	if len(got.Projects) != 2 || len(got.Shared) != 1 {
		t.Fatalf("want two projects and one shared proposal, got %+v", got)
	}
	mustHold(t, u.read("shop/MEMORY.md"), "8443")
	mustLack(t, u.read("blog/MEMORY.md")+u.run("inbox", "--dir", shop), "8443", "emoji", "Fridays")
	mustHold(t, u.run("inbox", "--dir", blog), "Fridays")
	mustLack(t, u.run("inbox", "--dir", blog), "emoji")

	own := filepath.Join(u.home, ".config", "debrief")
	if runtime.GOOS == "darwin" {
		own = filepath.Join(u.home, "Library", "Application Support", "debrief")
	}
	u.run("approve", got.Shared[0].ID, "--dir", own)
	preferences, _ := os.ReadFile(filepath.Join(own, "_generated", "preferences.md"))
	mustHold(t, string(preferences), "emoji")
}
