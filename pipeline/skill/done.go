package skill

import (
	"maps"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/inert"
)

// done says how the turns checked their work: the checks among the steps, or else a last look.
func (e extraction) done(steps []step) (lines []Line) {
	if len(steps) == 0 {
		return nil
	}
	for i, s := range steps {
		closes := i == len(steps)-1 && i > 0
		switch {
		case s.when != "" || len(steps) == 1:
		case s.isCheck():
			lines = append(lines, Line{Text: inert.Code(s.code) + " succeeds.", Turns: s.Turns, Key: s.Key})
		case closes && (s.named(isLookUpWord) || s.named(isCheckWord)) && !steps[i-1].named(isLookUpWord):
			lines = append(lines, showsResult(s.code, e.groups[s.Key]))
		}
	}
	if len(lines) > 0 {
		return lines
	}
	looks := groupActions(mapped(e.verified, closingLooks))
	for _, key := range slices.Sorted(maps.Keys(looks)) {
		if g := looks[key]; e.quorum.met(g.turns()) && !slices.Contains([]string{"echo", "printf", "sleep"}, key) {
			return []Line{showsResult(strings.Join(e.inputs.command(g), " "), g)}
		}
	}
	return nil
}

func showsResult(code string, g group) Line {
	return Line{Text: inert.Code(code) + " shows the result that you expect.", Turns: g.turns(), Key: g[0].key()}
}

// closingLooks keeps only the looks with which a turn ended.
func closingLooks(x example) example {
	start := len(x.actions)
	for start > 0 && x.actions[start-1].kind == look {
		start--
	}
	x.actions = x.actions[start:]
	return x
}

// hook notices the checks that git runs by itself, which no step shows but the replies report.
func (e extraction) hook(steps []step) []Line {
	commits := e.groups["git commit"].turns()
	reporting := only(e.verified, func(x example) bool {
		return slices.Contains(commits, x.ID) && strings.Contains(strings.ToLower(x.Reply), "pre-commit hook")
	})
	if !e.quorum.met(commits) || 3*len(reporting) < len(commits) || countSessions(idsOf(reporting)) < 2 {
		return nil
	}
	checks := only([]string{"format", "lint", "typecheck", "test", "build"}, func(check string) bool {
		return most(reporting, func(x example) bool { return strings.Contains(strings.ToLower(x.Answer()), check) })
	})
	text := "The pre-commit hook passes"
	if len(checks) > 0 {
		text += ". It runs the " + list(checks, "and") + " checks"
		if !slices.ContainsFunc(steps, step.isCheck) {
			text += ", so you need not run them first"
		}
	}
	return []Line{{Text: text + ".", Turns: idsOf(reporting), Particular: len(checks) > 0}}
}
