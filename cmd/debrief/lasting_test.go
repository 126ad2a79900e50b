package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
)

func TestNothingExpiresOnATimer(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeExample("example.jsonl")
	u.run("run", "example.jsonl")
	for _, p := range runJSON[[]domain.Proposal](u, "inbox") {
		u.run("approve", p.ID)
	}
	before := u.read("MEMORY.md") + u.run("preferences", "--json") + u.run("inbox", "--all", "--json")

	u.env = append(u.env, "DEBRIEF_NOW=2031-04-01T03:00:00Z")
	u.run("run", "example.jsonl")
	if after := u.read("MEMORY.md") + u.run("preferences", "--json") + u.run("inbox", "--all", "--json"); after != before {
		t.Errorf("five years of disuse changed:\n%s\nto:\n%s", before, after)
	}
	mustHold(t, u.read(".claude/skills/add-migration-column/SKILL.md"), "make migration")
}

func TestASuccessThatIsLaterRefutedSupportsNoSkill(t *testing.T) {
	t.Parallel()
	const head = `{"session":"ads","at":"2026-03-30T09:00:00Z",`
	for name, refutation := range map[string]string{
		"in words":   head + `"type":"turn","id":"t2","prompt":"No, that's wrong. You deployed the old image.","reply":"Sorry."}`,
		"by a ❌":     head + `"type":"reaction","turn":"t1","emoji":"❌"}`,
		"by another": head + `"type":"reaction","turn":"t1","emoji":"❌","user":"u99"}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := withDeployDraft(t)
			u.learnFrom(refutation + "\n")
			wantWaitingSkills(u)
		})
	}
}

func TestAnArchivedNoteIsStillRecalled(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("MEMORY.md", strings.Repeat("One of my own lines.\n", 190))
	var events strings.Builder
	remember := func(minute int, reply string) {
		head := fmt.Sprintf(`{"session":"s%d","at":"2026-03-02T09:%02[1]d:00Z",`, minute)
		fmt.Fprintf(&events, head+`"type":"turn","id":"t1","prompt":"What else?","reply":%q}`+"\n", reply)
		events.WriteString(head + `"type":"reaction","turn":"t1","emoji":"🧠"}` + "\n")
	}
	remember(0, "The warehouse scanner needs firmware 7.")
	for minute := 1; minute < 20; minute++ {
		remember(minute, fmt.Sprintf("Service %d listens on port %d.", minute, 8000+minute))
	}
	u.learnFrom(events.String())
	mustLack(t, u.read("MEMORY.md"), "scanner")
	mustHold(t, u.read("MEMORY.archive.md"), "scanner")
	mustHold(t, u.run("recall", "warehouse scanner"), "firmware 7")
}
