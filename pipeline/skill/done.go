package skill

import (
	"maps"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

// done says how the turns checked their work: the checks among the steps, or else a last look.
func (e extraction) done(steps []Line) (lines []Line) {
	for _, step := range steps {
		if g := e.groups[step.Key]; g[0].isCheck() && e.quorum.met(step.Turns) && len(steps) > 1 {
			lines = append(lines, Line{Text: inert.Code(codeSpans(step.Text)[0]) + " succeeds.", Turns: step.Turns, Key: step.Key})
		}
	}
	if len(lines) > 0 || len(steps) == 0 {
		return lines
	}
	closing := make([][]action, len(e.actions))
	for i, actions := range e.actions {
		for _, a := range slices.Backward(actions) {
			if a.kind != look {
				break
			}
			closing[i] = append(closing[i], a)
		}
	}
	looks := groupActions(closing)
	for _, key := range slices.Sorted(maps.Keys(looks)) {
		if g := looks[key]; e.quorum.met(g.turns()) && !has(" echo printf sleep ", key) {
			command := inert.Code(strings.Join(e.inputs.command(g), " "))
			return []Line{{Text: command + " shows the result that you expect.", Turns: g.turns(), Key: key}}
		}
	}
	return nil
}

// hook notices the checks that git runs by itself, which no step shows but the replies report.
func (e extraction) hook() []Line {
	commits := e.groups["git commit"].turns()
	reporting := slices.DeleteFunc(slices.Clone(e.Verified), func(turn domain.Turn) bool {
		return !slices.Contains(commits, turn.ID) || !strings.Contains(strings.ToLower(turn.Reply), "pre-commit hook")
	})
	if !e.quorum.met(commits) || 3*len(reporting) < len(commits) || countSessions(domain.TurnIDs(reporting)) < 2 {
		return nil
	}
	var checks []string
	for _, check := range []string{"format", "lint", "typecheck", "test", "build"} {
		if most(reporting, func(turn domain.Turn) bool { return strings.Contains(strings.ToLower(turn.Answer()), check) }) {
			checks = append(checks, check)
		}
	}
	text := "The pre-commit hook passes."
	if len(checks) > 0 {
		text = "The pre-commit hook passes. It runs the " + list(checks, "and") + " checks on every commit."
	}
	return []Line{{Text: text, Turns: domain.TurnIDs(reporting), Particular: len(checks) > 0}}
}
