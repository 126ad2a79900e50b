package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/debrief-dev/debrief/internal/domain"
)

// effectDiary makes up one session an hour, and runs debrief on them an hour later.
type effectDiary struct {
	*user
	hour   int
	events strings.Builder
}

func (d *effectDiary) time(minute int) string {
	return time.Date(2026, 3, 1, d.hour, minute, 0, 0, time.UTC).Format(time.RFC3339)
}

// release writes n sessions that cut a release. emoji and reply may be empty.
func (d *effectDiary) release(n int, emoji, reply string, skills ...string) {
	loaded, _ := json.Marshal(append([]string{}, skills...))
	for range n {
		d.hour++
		fmt.Fprintf(&d.events, `{"type":"turn","session":"s%[1]d","id":"t1","at":%[2]q,"user":"u13","prompt":"Cut release 1.%[1]d and publish the tarball","reply":"🚀 Released.","skills":%[3]s,`+
			`"steps":[{"tool":"Bash","input":"./scripts/bump.sh 1.%[1]d","ok":true},{"tool":"Bash","input":"make publish CHANNEL=stable","ok":true}]}`+"\n", d.hour, d.time(0), loaded)
		if emoji != "" {
			fmt.Fprintf(&d.events, `{"type":"reaction","session":"s%d","turn":"t1","at":%q,"user":"u13","emoji":%q}`+"\n", d.hour, d.time(1), emoji)
		}
		if reply != "" {
			fmt.Fprintf(&d.events, `{"type":"turn","session":"s%d","id":"t2","at":%q,"user":"u13","prompt":%q,"reply":"Understood."}`+"\n", d.hour, d.time(2), reply)
		}
	}
}

// night returns the inbox after a run.
func (d *effectDiary) night() []domain.Proposal {
	d.hour++
	d.pipe(d.events.String(), "run", "--now", d.time(0), "-")
	d.events.Reset()
	return runJSON[[]domain.Proposal](d.user, "inbox")
}

func (d *effectDiary) proposed(kind domain.ProposalKind) domain.Proposal {
	d.t.Helper()
	inbox := slices.DeleteFunc(d.night(), func(p domain.Proposal) bool { return p.Kind != kind })
	if len(inbox) != 1 {
		d.t.Fatalf("want one %s in the inbox, got %+v", kind, inbox)
	}
	return inbox[0]
}

func TestASkillWhoseUsesDrawFailuresIsProposedForRetirement(t *testing.T) {
	t.Parallel()
	d := &effectDiary{user: newUser(t)}
	d.release(3, "✅", "")
	d.release(2, "", "")
	added := d.proposed(domain.KindSkill)
	d.run("approve", added.ID, "--now", d.time(1))
	mustHold(t, d.run("skills"), added.Name, "Not used yet.")

	d.release(4, "✅", "", added.Name)
	d.release(3, "❌", "", added.Name)
	retire := d.proposed(domain.KindSkill)
	if retire.Draft.Change != domain.RetireSkill || len(retire.Evidence) != 3 || d.read(".claude/skills/"+added.Name+"/SKILL.md") == "" {
		t.Errorf("got %+v", retire)
	}
	e := runJSON[[]domain.Effect](d.user, "skills")[0]
	if want := (domain.Measure{Name: "failures", After: 3, AfterOf: 7}); e.Uses != 7 || e.Measures[1] != want || e.Steps.BeforeOf != 2 {
		t.Errorf("the three turns that it was drafted from are no baseline, but got %+v", e)
	}
	mustHold(t, d.run("show", added.ID), "What followed", "Uses: 7", "3 of 7")

	d.run("react", retire.Evidence[0], "❌", "--remove", "--user", "u13")
	if inbox := d.night(); len(inbox) != 0 {
		t.Errorf("a ❌ was taken back, but the inbox has %+v", inbox)
	}
}

const handWrittenRelease = "---\nname: release\ndescription: Use when asked to cut a release.\n---\nRun `./scripts/bump.sh`, then `make publish CHANNEL=stable`.\n"

func TestAHandWrittenSkillThatIsNeverLoadedGetsABetterDescription(t *testing.T) {
	t.Parallel()
	d := &effectDiary{user: newUser(t)}
	d.write(".claude/skills/release/SKILL.md", handWrittenRelease)
	d.release(4, "", "")
	if inbox := d.night(); len(inbox) != 0 {
		t.Errorf("those requests may be older than the skill, but the inbox has %+v", inbox)
	}
	d.release(3, "✅", "")
	mustHold(t, d.proposed(domain.KindSkill).Draft.Description, "tarball")
	if d.read(".claude/skills/release/SKILL.md") != handWrittenRelease {
		t.Error("the skill changed before anyone approved")
	}
}

func TestAChangeBeyondChanceIsCalledAnObservation(t *testing.T) {
	t.Parallel()
	d := &effectDiary{user: newUser(t)}
	d.write(".claude/skills/release/SKILL.md", handWrittenRelease)
	d.release(9, "❌", "")
	d.release(2, "✅", "", "release")
	d.night()
	mustHold(t, d.run("skills"), "release (hand-written)", "failures: 9 of 9 before, 0 of 2 since. Chance could explain")
	d.release(8, "✅", "", "release")
	d.night()
	mustHold(t, d.run("skills"), "0 of 10 since. Observed beyond chance, which shows no cause: successes rose, failures fell.")
}

func TestAPreferenceShowsHowOftenItsMissHappenedBeforeAndSince(t *testing.T) {
	t.Parallel()
	const correction = "Stop putting emoji in your release announcements."
	d := &effectDiary{user: newUser(t)}
	d.release(9, "", correction)
	preference := d.proposed(domain.KindPreference)
	d.run("approve", preference.ID, "--now", d.time(1))
	d.release(12, "", "")
	d.release(1, "", correction)
	d.night()
	mustHold(t, d.run("show", preference.ID), "Its miss happened 9 times before, once since.", "corrections fell")
}

func TestAFinishedTaskIsMeasuredFromWhenItWasDone(t *testing.T) {
	t.Parallel()
	const correction = "Stop reading the version from the wrong source. Fix the rule that does that."
	d := &effectDiary{user: newUser(t)}
	d.release(3, "", correction)
	d.run("approve", d.proposed(domain.KindRule).ID, "--now", d.time(1))
	d.release(1, "", correction)
	d.night()
	task := runJSON[[]domain.Task](d.user, "tasks")[0]
	d.run("tasks", "done", task.ID, "--now", d.time(1))
	d.release(2, "", "")
	d.night()
	mustHold(t, d.run("show", task.ID), "Its miss happened 4 times before, not once since.")
}
