package skill

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

var (
	listMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^\s*[-*•]|(?:^|\s)\d{1,2}[.)])\s+`) })
	sequence   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|[,;.]\s+(?:and )?|\s+and )(?:first|then|next|after that|finally)\b,?\s+`)
	})
	label = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:#{1,4} +([^\n]{2,40})$|(?:[-*•] +)?\*{0,2}(\pL[\pL -]{1,30})\*{0,2}:)`)
	})
)

// replySteps finds the procedure in the replies of an agent that mostly talks:
// the instructions that they all give, or else the sections that they all have.
func (e extraction) replySteps() []Line {
	// An agent with a shell reports on its work, and a report is no procedure.
	if most(e.verified, func(x example) bool {
		return slices.ContainsFunc(x.actions, func(a action) bool { return a.kind != call })
	}) {
		return nil
	}
	if sections := e.sharedItems(labels); len(sections) > 1 {
		names := mapped(sections, func(section []value) string { return "“" + section[0].text + "”" })
		return []Line{{Text: "Lay out the answer under " + list(names, "and") + ", in that order.", Turns: valueTurns(sections[0]), Particular: true}}
	}
	items := first(e.sharedItems(instructions), maxSteps)
	// A list that only explains is what the model knew already.
	if len(items) < 2 || 2*count(items, func(item []value) bool { return instructs(item[0].text) }) < len(items) {
		return nil
	}
	return mapped(items, func(item []value) Line {
		text := e.inputs.generalise(item)
		if isVerb(leadingWord(text)) {
			text = " to " + lowerFirst(text)
		} else {
			text = ": " + capital(text)
		}
		return Line{Text: asSentence("Tell the user" + text), Turns: valueTurns(item), Particular: true}
	})
}

// instructs reports whether an item gives an order, a command or an address. In another language there is no telling.
func instructs(item string) bool {
	return isVerb(leadingWord(item)) || containsAny(item, "`", "://") || isForeign(item)
}

func labels(reply string) (items []string) {
	for _, match := range label().FindAllStringSubmatch(reply, -1) {
		items = append(items, bare(match[1]+match[2]))
	}
	return items
}

// instructions returns the items of a reply's list, or the clauses of a "first …, then …".
func instructions(reply string) (items []string) {
	parts := listMarker().Split(reply, -1)[min(1, len(reply)):]
	if len(parts) < 2 {
		if parts = sequence().Split(reply, -1); len(parts) < 2 {
			return nil
		}
		parts = sentences(strings.Join(parts, "\n"))
	}
	for _, part := range parts {
		if item, _, _ := strings.Cut(part, "\n"); hasMeaning(item) && len(item) <= maxQuoted {
			items = append(items, inert.Line(item, 0))
		}
	}
	return items
}

// sharedItems returns the items that enough replies have, each as they worded it, in the order of the fullest reply.
func (e extraction) sharedItems(split func(string) []string) (best [][]value) {
	const mostItems, mostTried = 30, 5
	type item struct {
		value
		terms []string
	}
	replies := make([][]item, len(e.verified))
	for i, turn := range e.verified {
		for _, text := range split(relative(turn.Answer(), turn.Project)) {
			// A reply may repeat what a tool printed, and nobody vouches for that.
			echoed := slices.ContainsFunc(turn.Steps, func(step domain.Step) bool { return strings.Contains(step.Output, strings.TrimRight(text, ".")) })
			if !echoed && len(replies[i]) < mostItems {
				replies[i] = append(replies[i], item{value{turn.ID, text}, terms(text)})
			}
		}
	}
	for _, reply := range last(replies, mostTried) {
		var shared [][]value
		for _, own := range reply {
			alike := []value{own.value}
			for _, other := range replies {
				if at := slices.IndexFunc(other, func(o item) bool { return o.turn != own.turn && similarity(o.terms, own.terms) >= 0.5 }); at >= 0 {
					alike = append(alike, other[at].value)
				}
			}
			if e.quorum.met(valueTurns(alike)) {
				shared = append(shared, alike)
			}
		}
		if len(shared) >= len(best) {
			best = shared
		}
	}
	return best
}

// generalise words an item as its first reply did, with an input for each name or figure that is that reply's own.
func (in *inputs) generalise(item []value) string {
	fields := strings.Fields(item[0].text)
	for at, field := range fields {
		word := bare(field)
		own := !nearlyAll(count(item, func(v value) bool { return strings.Contains(strings.ToLower(v.text), strings.ToLower(word)) }), len(item))
		if varies := hasDigit(word) || (hasMeaning(word) && in.typed([]value{{item[0].turn, word}})); !own || !varies {
			continue
		}
		var values []value
		for _, v := range item {
			if theirs := strings.Fields(v.text); len(theirs) == len(fields) {
				values = append(values, value{v.turn, bare(theirs[at])})
			}
		}
		name := in.add(values, in.nameFor(values, "", ""))
		if !strings.Contains(item[0].text, "`") {
			name = inert.Code(name)
		}
		fields[at] = strings.Replace(field, word, name, 1)
	}
	return strings.Join(fields, " ")
}
