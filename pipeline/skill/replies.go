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
		return regexp.MustCompile(`(?m)^\s*(?:#{1,4} +([^\n]{2,40})$|(?:[-*•] +)?\*{0,2}(\pL[\pL ]{1,30})\*{0,2}:)`)
	})
)

// replySteps finds the procedure in the replies of an agent that mostly talks:
// the instructions that they all give, or else the sections that they all have.
func replySteps(turns []domain.Turn, q quorum, in *inputs) []Line {
	// An agent with a shell reports on its work, and a report is no procedure.
	if most(turns, func(turn domain.Turn) bool {
		return slices.ContainsFunc(actionsOf(turn), func(a action) bool { return a.kind != call })
	}) {
		return nil
	}
	if sections := sharedItems(turns, q, labels); len(sections) > 1 {
		names := make([]string, len(sections))
		for i, section := range sections {
			names[i] = "“" + section[0].text + "”"
		}
		return []Line{{Text: "Lay out the answer under " + list(names, "and") + ", in that order.", Turns: valueTurns(sections[0]), Particular: true}}
	}
	var steps []Line
	for _, item := range sharedItems(turns, q, instructions) {
		text := strings.TrimRight(generalise(item, in), " .,;:")
		steps = append(steps, Line{Text: "Tell the user: " + capital(text) + ".", Turns: valueTurns(item), Particular: true})
	}
	if len(steps) < 2 {
		return nil
	}
	return steps[:min(len(steps), maxSteps)]
}

func valueTurns(values []value) []string {
	ids := make([]string, len(values))
	for i, v := range values {
		ids[i] = v.turn
	}
	return ids
}

func labels(reply string) (items []string) {
	for _, match := range label().FindAllStringSubmatch(reply, -1) {
		items = append(items, strings.TrimFunc(match[1]+match[2], func(r rune) bool { return !isWordRune(r) }))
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
		if item, _, _ := strings.Cut(part, "\n"); len(terms(item)) > 0 && len(item) <= maxQuoted {
			items = append(items, inert.Line(item, 0))
		}
	}
	return items
}

// sharedItems returns the items that enough replies have, each as they worded it, in the order of the fullest reply.
func sharedItems(turns []domain.Turn, q quorum, split func(string) []string) (best [][]value) {
	const mostItems = 30
	type item struct {
		value
		terms []string
	}
	replies := make([][]item, len(turns))
	for i, turn := range turns {
		for _, text := range split(relative(turn.Answer(), turn.Project)) {
			// A reply may repeat what a tool printed, and nobody vouches for that.
			echoed := slices.ContainsFunc(turn.Steps, func(step domain.Step) bool { return strings.Contains(step.Output, strings.TrimRight(text, ".")) })
			if !echoed && len(replies[i]) < mostItems {
				replies[i] = append(replies[i], item{value{turn.ID, text}, terms(text)})
			}
		}
	}
	for _, reply := range replies[max(0, len(replies)-5):] {
		var shared [][]value
		for _, own := range reply {
			alike := []value{own.value}
			for _, other := range replies {
				if at := slices.IndexFunc(other, func(o item) bool { return o.turn != own.turn && similarity(o.terms, own.terms) >= 0.5 }); at >= 0 {
					alike = append(alike, other[at].value)
				}
			}
			if q.met(valueTurns(alike)) {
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
func generalise(item []value, in *inputs) string {
	fields := strings.Fields(item[0].text)
	for at, field := range fields {
		word := strings.TrimFunc(field, func(r rune) bool { return !isWordRune(r) })
		own := !nearlyAll(count(item, func(v value) bool { return strings.Contains(strings.ToLower(v.text), strings.ToLower(word)) }), len(item))
		if !own || len(terms(word)) == 0 && !digits().MatchString(word) || !digits().MatchString(word) && !in.typed([]value{{item[0].turn, word}}) {
			continue
		}
		var values []value
		for _, v := range item {
			if theirs := strings.Fields(v.text); len(theirs) == len(fields) {
				values = append(values, value{v.turn, strings.TrimFunc(theirs[at], func(r rune) bool { return !isWordRune(r) })})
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
