package skill

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

const maxSteps = 15

// step is a line of the procedure, and the action behind it.
type step struct {
	Line
	action
	// code is the command, file or tool as the line shows it.
	code string
	// when is the word of a request that brings the step on, or "" if it is always taken.
	when string
	// styled means that the line says how this project words a message.
	styled bool
}

// steps returns the actions that the turns share, in order.
func (e extraction) steps() []step {
	chosen := maps.Clone(e.groups)
	maps.DeleteFunc(chosen, func(_ string, g group) bool { return g[0].kind == look || !e.quorum.met(g.turns()) })
	family, conditions := append(e.variants(chosen), e.verified...), map[string]string{}
	for key, g := range groupActions(family) {
		if chosen[key] == nil && g[0].kind != look {
			if conditions[key] = e.condition(g, family); conditions[key] != "" {
				chosen[key] = g
			}
		}
	}
	openEnded := e.openEnded(chosen)
	maps.DeleteFunc(chosen, func(_ string, g group) bool { return openEnded && g[0].editsCode() })

	groups := first(inOrder(chosen, family), maxSteps)
	steps := make([]step, len(groups))
	// Commands name inputs better than paths do, so they go first.
	for _, editing := range []bool{false, true} {
		for i, g := range groups {
			if (g[0].kind == edit) == editing {
				steps[i] = e.step(g)
			}
		}
	}
	for i, s := range steps {
		steps[i].Particular = e.matters(s, steps, openEnded)
		if steps[i].when = conditions[s.Key]; steps[i].when != "" {
			steps[i].Text = "If the request mentions “" + steps[i].when + "”, " + lowerFirst(s.Text)
		}
	}
	said := map[string]int{}
	return only(steps, func(s step) bool { said[s.Text]++; return said[s.Text] == 1 })
}

func (e extraction) step(g group) step {
	s := step{Line: Line{Key: g[0].key(), Turns: g.turns()}, action: g[0]}
	switch s.kind {
	case edit:
		known := len(e.inputs.named)
		s.code = e.inputs.merge(mapped(g, func(a action) value { return value{a.turn, a.words[0]} }), "")
		s.Text, s.Particular = "Edit "+inert.Code(s.code)+".", !strings.Contains(s.Key, "*")
		// Source files whose names follow from no input are just wherever the change was needed.
		if folder, _, _ := strings.Cut(s.Key, "*"); s.editsCode() && len(e.inputs.named) > known && !e.inputs.typed(e.inputs.named[known].values) {
			s.code, e.inputs.named = path.Clean(folder)+"/", e.inputs.named[:known]
			s.Text = "Make the change in the code under " + inert.Code(s.code) + "."
		}
	case call:
		arguments := e.inputs.toolArguments(g)
		s.code, s.Text = s.Key, "Call "+inert.Code(s.Key)
		if len(arguments) > 0 {
			s.Text += " with " + list(mapped(arguments, inert.Code), "and")
		}
		s.Text, s.Particular = s.Text+".", slices.ContainsFunc(arguments, e.isSetting)
	default:
		words := e.inputs.command(g)
		s.code = strings.Join(words, " ")
		s.Text, s.Particular = "Run "+inert.Code(s.code)+".", isParticular(s.action, words)
		if style, particular := messageStyle(g); style != "" && containsAny(s.code, `"<message`, `"<title`, `'<message`, `'<title`) {
			s.Text, s.styled, s.Particular = s.Text+" "+style, true, s.Particular || particular
		}
	}
	return s
}

// variants returns the ✅ turns on other jobs that ask for this one and more, as "commit and push" does for "commit".
func (e extraction) variants(shared map[string]group) []example {
	if len(shared) == 0 {
		return nil
	}
	job := only(e.verified[0].terms, func(term string) bool {
		return most(e.verified, func(x example) bool { return slices.Contains(x.terms, term) })
	})
	if len(job) == 0 {
		return nil
	}
	groups := slices.Collect(maps.Values(shared))
	asking := only(e.others, func(turn domain.Turn) bool {
		return turn.Verified() && turn.Shareable() && within(job, requestTerms(turn))
	})
	return only(mapped(asking, exampleOf), func(x example) bool { return !slices.ContainsFunc(groups, func(g group) bool { return !x.took(g[0]) }) })
}

// condition returns the word of a request that brings on a step which only some turns take, or "".
func (e extraction) condition(g group, family []example) string {
	const fewest = 3
	turns := g.turns()
	if len(g) < fewest || countSessions(turns) < 2 {
		return ""
	}
	asked, taken, spelling := map[string]int{}, map[string]int{}, map[string]string{}
	for _, x := range family {
		took := slices.Contains(turns, x.ID)
		for _, term := range x.terms {
			if asked[term]++; took {
				taken[term]++
				spelling[term] = x.request
			}
		}
	}
	candidates := only(slices.Sorted(maps.Keys(taken)), func(term string) bool {
		return taken[term] >= fewest && 4*taken[term] >= 3*asked[term] && 2*taken[term] > len(g)
	})
	// Checks come and go by chance, and other jobs have steps of their own, so for those the word must name the step.
	name := terms(g[0].key())
	if named := only(candidates, func(term string) bool { return slices.Contains(name, term) }); len(named) > 0 || g[0].isChore() || len(e.groups[g[0].key()]) < fewest {
		candidates = named
	}
	if len(candidates) == 0 {
		return ""
	}
	best := slices.MaxFunc(candidates, func(a, b string) int { return taken[a] - taken[b] })
	return spelled(best, spelling[best])
}
