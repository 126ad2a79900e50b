package skill

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

// Trial is what a skill is tried on.
type Trial struct {
	// Verified are the job's ✅ turns, and HeldOut those of them that drafting did not see.
	Verified, HeldOut []domain.Turn
	// Pool holds requests for other jobs, and Nearest the closest of them, whole.
	Pool    Pool
	Nearest []domain.Turn
	// Skills are the live skills.
	Skills []File
}

// cases returns the test cases. A ✅ that was given in bulk is never one.
func (t Trial) cases() []domain.Turn {
	if len(t.HeldOut) > 0 {
		return t.HeldOut
	}
	return Cases(t.Verified)
}

// Cases returns the turns that can test a skill: somebody asked, and somebody marked that very answer.
func Cases(verified []domain.Turn) []domain.Turn {
	return slices.DeleteFunc(slices.Clone(verified), func(turn domain.Turn) bool {
		return turn.Marks.BulkOnly() || len(requestTerms(turn)) == 0
	})
}

// HoldOut keeps the newest cases, a fifth of the turns, away from drafting. Under five turns it keeps none.
func HoldOut(verified []domain.Turn) (drafting, heldOut []domain.Turn) {
	const mostHeld = 5
	cases := Cases(verified)
	heldOut = last(cases, min(len(verified)/5, mostHeld))
	ids := domain.TurnIDs(heldOut)
	return slices.DeleteFunc(slices.Clone(verified), func(turn domain.Turn) bool { return slices.Contains(ids, turn.ID) }), heldOut
}

// Check tests a SKILL.md as that of a folder with this name. With no model, nothing is replayed.
func Check(ctx context.Context, model domain.Model, text, folder string, trial Trial) ([]domain.Check, error) {
	file, _ := Parse(text) // The first check reports what does not parse.
	checks := []domain.Check{checkRules(text, folder), checkSafety(text), checkTriggers(file, trial)}
	switch {
	case model == nil:
		return append(checks, notReplayed("no model")), nil
	case len(Failures(checks)) > 0:
		return append(checks, notReplayed("another check failed")), nil
	case len(trial.HeldOut) == 0:
		return append(checks, notReplayed("no request was held out")), nil
	}
	replayed, err := replay(ctx, model, text, trial.HeldOut)
	return append(checks, replayed), err
}

func checkRules(text, folder string) domain.Check {
	if problems := Problems(text, folder); len(problems) > 0 {
		return failed("rules", "%s", strings.Join(problems, "; "))
	}
	return passed("rules", "a valid Agent Skill")
}

func checkSafety(text string) domain.Check {
	if found := hazards(text); len(found) > 0 {
		return failed("safety", "it %s", list(found, "and"))
	}
	return passed("safety", "no known harmful instruction")
}

// Failures returns what the failed checks say.
func Failures(checks []domain.Check) (details []string) {
	for _, check := range checks {
		if check.Outcome == domain.CheckFailed {
			details = append(details, check.Name+": "+check.Detail)
		}
	}
	return details
}

func passed(name, format string, args ...any) domain.Check {
	return domain.Check{Name: name, Outcome: domain.CheckPassed, Detail: fmt.Sprintf(format, args...)}
}

func failed(name, format string, args ...any) domain.Check {
	return domain.Check{Name: name, Outcome: domain.CheckFailed, Detail: fmt.Sprintf(format, args...)}
}
