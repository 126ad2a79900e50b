package skill

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

// Evidence is what a skill is drafted from.
type Evidence struct {
	// Verified are the ✅ turns, oldest first.
	Verified []domain.Turn
	// Misses are turns on the same job that went wrong.
	Misses []Miss
	// Others are turns on other jobs, which show what the agent does all the time.
	Others []domain.Turn
}

// Miss is a ❌ or corrected turn, and the turn after it if there is one.
type Miss struct{ Turn, Next domain.Turn }

const maxSteps = 15

// extraction is the evidence, taken apart.
type extraction struct {
	Evidence
	quorum quorum
	// actions holds each verified turn's actions, and groups the same by key.
	actions [][]action
	groups  map[string]group
	inputs  *inputs
}

// Extract returns what the verified turns share. It invents nothing.
func Extract(evidence Evidence) Recipe {
	e := extraction{Evidence: evidence, quorum: quorumOf(domain.TurnIDs(evidence.Verified)), inputs: &inputs{requests: map[string]string{}}}
	for _, turn := range evidence.Verified {
		e.actions = append(e.actions, actionsOf(turn))
		e.inputs.requests[turn.ID] = request(turn)
	}
	refineKeys(e.actions, e.quorum)
	e.groups = groupActions(e.actions)

	r := Recipe{Model: domain.NoModel, Steps: e.steps()}
	r.Done = append(e.hook(), e.done(r.Steps)...)
	if !slices.ContainsFunc(r.Steps, func(step Line) bool { return e.groups[step.Key][0].kind != call }) {
		r.Steps = append(r.Steps, replySteps(evidence.Verified, e.quorum, e.inputs)...)
	}
	r.Pitfalls = e.pitfalls(r.Steps)
	r.Inputs = e.inputs.lines(joined(r.Steps))
	r.Name, r.Title, r.Description = e.describe(r.Steps)
	return r
}

func joined(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

func (e extraction) steps() (steps []Line) {
	chosen, conditions := map[string]group{}, map[string]string{}
	for key, g := range e.groups {
		switch {
		case g[0].kind == look:
		case e.quorum.met(g.turns()):
			chosen[key] = g
		default:
			if conditions[key] = e.condition(g); conditions[key] != "" {
				chosen[key] = g
			}
		}
	}
	keys := inOrder(chosen, e.actions)
	if e.openEnded(keys) {
		keys = slices.DeleteFunc(keys, func(key string) bool { return chosen[key][0].kind == edit && isSourceCode(key) })
	}
	keys = keys[:min(len(keys), maxSteps)]
	// Commands name inputs better than paths do, so they go first.
	lines := map[string]Line{}
	for _, editing := range []bool{false, true} {
		for _, key := range keys {
			if (chosen[key][0].kind == edit) == editing {
				lines[key] = e.step(chosen[key])
			}
		}
	}
	for _, key := range keys {
		line := lines[key]
		line.Particular = e.matters(chosen[key][0], line.Particular, keys)
		if word := conditions[key]; word != "" {
			line.Text = "If the request mentions “" + word + "”, " + strings.ToLower(line.Text[:1]) + line.Text[1:]
		}
		steps = append(steps, line)
	}
	return steps
}

func (e extraction) step(g group) Line {
	first := g[0]
	line := Line{Key: first.key(), Turns: g.turns()}
	switch first.kind {
	case edit:
		files := make([]value, len(g))
		for i, a := range g {
			files[i] = value{a.turn, a.words[0]}
		}
		line.Text = "Edit " + inert.Code(e.inputs.merge(files, "", nil)) + "."
		line.Particular = !strings.Contains(line.Key, "*")
	case call:
		var arguments []string
		for _, word := range e.inputs.command(g) {
			arguments = append(arguments, inert.Code(strings.TrimPrefix(word, "--")))
		}
		line.Text, line.Particular = "Call the "+inert.Code(line.Key)+" tool", true
		if len(arguments) > 0 {
			line.Text += " with " + list(arguments, "and")
		}
		line.Text += "."
	default:
		words := e.inputs.command(g)
		line.Text, line.Particular = "Run "+inert.Code(strings.Join(words, " "))+".", isParticular(first, words)
		if style, particular := messageStyle(g); style != "" && containsAny(line.Text, `"<message`, `"<title`) {
			line.Text, line.Particular = line.Text+" "+style, line.Particular || particular
		}
	}
	return line
}

// condition returns the word of a request that brings on a step which only some turns take, or "".
func (e extraction) condition(g group) string {
	const fewest = 3
	if len(g) < fewest || countSessions(g.turns()) < 2 {
		return ""
	}
	asked, taken, spelling := map[string]int{}, map[string]int{}, map[string]string{}
	for _, turn := range e.Verified {
		for term, word := range spelledTerms(request(turn)) {
			asked[term]++
			spelling[term] = cmp.Or(spelling[term], word)
			if slices.Contains(g.turns(), turn.ID) {
				taken[term]++
			}
		}
	}
	best, named := "", terms(g[0].key())
	for _, term := range slices.Sorted(maps.Keys(taken)) {
		if taken[term] >= fewest && 4*taken[term] >= 3*asked[term] && 2*taken[term] > len(g) &&
			(taken[term] > taken[best] || slices.Contains(named, term)) && !slices.Contains(named, best) {
			best = term
		}
	}
	if g[0].isChore() && !slices.Contains(named, best) {
		return "" // Checks come and go by chance.
	}
	return spelling[best]
}
