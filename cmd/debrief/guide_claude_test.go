package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheClaudeCodeGuide(t *testing.T) {
	t.Parallel()
	// The guide must not reach this machine's own scheduler.
	bin := t.TempDir()
	for _, name := range []string{"crontab", "launchctl", "systemctl"} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	u := newUser(t, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	u.madeUpTranscript(u.dir, "a", "Which port?", "The shop listens on 8443.", "🧠")
	mustHold(t, u.follow("docs/guides/claude-code.md"), "+@MEMORY.md", "Claude Code calls debrief", "+[mcp_servers.debrief]", "Undone.")
	mustHold(t, u.read("MEMORY.md"), "8443")
	if left := u.read("CLAUDE.md") + u.read("AGENTS.md") + u.read(".claude/settings.local.json"); left != "" {
		t.Errorf("the undo left:\n%s", left)
	}
}
