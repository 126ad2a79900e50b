package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/testenv"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/jobs/ingest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) string { return testenv.Root("testdata", "formats", name) }

func fixtureText(name string) string { return string(must(os.ReadFile(fixture(name)))) }

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func temporary(t testing.TB, name, content string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), name), content)
}

// read ingests paths that must give no problem.
func read(t testing.TB, w *jobs.Workspace, paths ...string) domain.Ingested {
	t.Helper()
	result, err := ingest.Run(t.Context(), w, paths)
	if err != nil || len(result.Problems) > 0 {
		t.Fatalf("ingest %v: %v %q", paths, err, result.Problems)
	}
	return result.Counts
}

func conversations(t testing.TB, w *jobs.Workspace) []domain.Conversation {
	t.Helper()
	var ids []string
	for _, session := range must(w.Store.Sessions(t.Context())) {
		ids = append(ids, session.ID)
	}
	return must(w.Store.Conversations(t.Context(), ids))
}

// outline tells what the store holds: a line for each session, turn and step.
func outline(t testing.TB, w *jobs.Workspace) string {
	t.Helper()
	var out strings.Builder
	flag := func(holds bool, text string) {
		if holds {
			out.WriteString(" " + text)
		}
	}
	for _, c := range conversations(t, w) {
		out.WriteString("\n" + c.Source)
		flag(c.Project != "", "in "+c.Project)
		flag(c.Private, "private")
		flag(c.EndedAt >= c.LastAt, "ended")
		for _, turn := range c.Turns {
			fmt.Fprintf(&out, "\n  %s: %q → %q", turn.User, turn.Prompt, turn.Answer())
			flag(turn.Scripted, "scripted")
			flag(turn.Interrupted, "interrupted")
			flag(len(turn.Skills) > 0, fmt.Sprint(turn.Skills))
			for _, mark := range turn.Marks {
				flag(true, string(mark.Signal)+":"+mark.User)
			}
			for _, step := range turn.Steps {
				fmt.Fprintf(&out, "\n    %s %s", step.Tool, step.Input)
				flag(step.Refused, "refused")
				flag(!step.OK && !step.Refused, fmt.Sprintf("failed %q", step.Output))
			}
		}
	}
	return out.String()
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func turnEvent(session, id, prompt string) string {
	return fmt.Sprintf(`{"type":"turn","session":%q,"id":%q,"at":"2026-03-02T09:00:00Z","prompt":%q}`+"\n", session, id, prompt)
}
