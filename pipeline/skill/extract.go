package skill

import (
	"slices"
	"strings"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
)

// Evidence is what a skill is drafted from.
type Evidence struct {
	// Verified are the ✅ turns, oldest first.
	Verified []domain.Turn
	// Misses are turns on the same job that went wrong.
	Misses []Miss
	// Others are turns on neighbouring jobs, which show what the agent does all the time.
	Others []domain.Turn
}

// Miss is a ❌ or corrected turn, and the turn after it if there is one.
type Miss struct{ Turn, Next domain.Turn }

// example is a turn, taken apart.
type example struct {
	domain.Turn
	request string
	terms   []string
	actions []action
}

func exampleOf(turn domain.Turn) example {
	asked := request(turn)
	return example{turn, asked, terms(asked), actionsOf(turn)}
}

func (x example) took(a action) bool { return slices.ContainsFunc(x.actions, a.sameAs) }

func idsOf(examples []example) []string {
	return mapped(examples, func(x example) string { return x.ID })
}

// extraction is the work on one skill.
type extraction struct {
	verified []example
	others   []domain.Turn
	// neighbours takes the others apart, which most skills never need.
	neighbours func() []example
	quorum     quorum
	// groups holds the actions of the verified turns, by key.
	groups map[string]group
	inputs *inputs
}

// Extract returns what the verified turns share. It invents nothing.
func Extract(evidence Evidence) Recipe {
	e := extraction{
		verified:   mapped(evidence.Verified, exampleOf),
		others:     evidence.Others,
		neighbours: sync.OnceValue(func() []example { return mapped(evidence.Others, exampleOf) }),
		quorum:     quorumOf(domain.TurnIDs(evidence.Verified)),
	}
	splitCommands(e.verified, e.quorum)
	joinEdits(e.verified, e.quorum)
	e.groups, e.inputs = groupActions(e.verified), newInputs(e.verified)

	steps := e.steps()
	r := Recipe{Model: domain.NoModel, Done: append(e.hook(steps), e.done(steps)...)}
	r.Steps = append(mapped(steps, func(s step) Line { return s.Line }), e.replySteps()...)
	r.Pitfalls = e.pitfalls(evidence.Misses, steps, r.Steps)
	r.Inputs = e.inputs.lines(joined(r.Steps, r.Done, r.Pitfalls))
	r.Name, r.Title, r.Description = e.describe(steps)
	return r
}

func joined(lines ...[]Line) string {
	return strings.Join(mapped(slices.Concat(lines...), func(line Line) string { return line.Text }), "\n")
}
