package skill

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debrief-dev/debrief/internal/inert"
)

// value is what one turn had in some place.
type value struct{ turn, text string }

// input is a value that differs from one request to the next.
type input struct {
	name   string
	values []value
}

// inputs names what varies. A value that turns up in two steps gets one name.
type inputs struct {
	// requests holds what was asked in each turn, in lower case.
	requests map[string]string
	named    []input
}

func newInputs(examples []example) *inputs {
	in := &inputs{requests: map[string]string{}}
	for _, x := range examples {
		in.requests[x.ID] = strings.ToLower(x.request)
	}
	return in
}

// withKnown writes the names of earlier inputs where most turns repeat their values.
func (in *inputs) withKnown(values []value) []value {
	for _, known := range in.named {
		var replaced []value
		for _, v := range values {
			if at := slices.IndexFunc(known.values, func(k value) bool { return k.turn == v.turn }); at >= 0 {
				if text := replaceWhole(v.text, known.values[at].text, "<"+known.name+">"); text != v.text {
					replaced = append(replaced, value{v.turn, text})
				}
			}
		}
		if 2*len(replaced) > len(values) {
			values = replaced
		}
	}
	return values
}

// replaceWhole replaces old where it is not a piece of a longer word, number or placeholder. A v may lead it, as in v1.2.
func replaceWhole(text, old, replacement string) string {
	if old == "" {
		return text
	}
	parts := strings.Split(text, old)
	text = parts[0]
	for _, after := range parts[1:] {
		left, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text, "v"))
		right, _ := utf8.DecodeRuneInString(after)
		if isSeparator(left) && left != '<' && isSeparator(right) && right != '>' {
			text += replacement + after
		} else {
			text += old + after
		}
	}
	return text
}

// typed reports whether the values are, as a rule, in the requests.
func (in *inputs) typed(values []value) bool {
	return most(values, func(v value) bool {
		return replaceWhole(in.requests[v.turn], strings.ToLower(v.text), "") != in.requests[v.turn]
	})
}

// add records an input and returns its placeholder.
func (in *inputs) add(values []value, name string) string {
	for n, base := 2, name; ; n++ {
		at := slices.IndexFunc(in.named, func(known input) bool { return known.name == name })
		if at < 0 {
			in.named = append(in.named, input{name, values})
		} else if values != nil && in.named[at].values != nil && !slices.Equal(in.named[at].values, values) {
			name = fmt.Sprintf("%s-%d", base, n)
			continue
		}
		return "<" + name + ">"
	}
}

// open records an input whose values are not compared.
func (in *inputs) open(name string) string { return in.add(nil, name) }

// terms returns the words of the inputs' values, except those of whole sentences.
func (in *inputs) terms() []string {
	var texts []string
	for _, known := range in.named {
		for _, v := range known.values {
			if strings.Count(v.text, " ") < 2 {
				texts = append(texts, v.text)
			}
		}
	}
	return terms(strings.Join(texts, " "))
}

// lines explains the inputs that text uses, where there is more to say than their names do.
func (in *inputs) lines(text string) (lines []Line) {
	for _, known := range in.named {
		name := "<" + known.name + ">"
		if origin := in.origin(known); origin != "" && strings.Contains(text, name) {
			lines = append(lines, Line{Text: inert.Code(name) + ": " + origin + samples(known.values) + ".", Turns: valueTurns(known.values)})
		}
	}
	return lines
}

// origin says where the agent gets an input.
func (in *inputs) origin(known input) string {
	switch spelling := shapeOf(known.values, spellings()); {
	case known.name == "secret":
		return "a credential; take it from the environment and never print it"
	case known.name == "files":
		return "the files that belong to this change, each by name"
	case in.typed(known.values):
		return "from the request"
	case spelling != "":
		return "choose it to fit the request, in " + spelling
	case known.name == "value" || known.name == "arguments" || samples(known.values) != "":
		return "choose it to fit the request"
	}
	return ""
}

// samples shows values that are plain words and came up in several sessions, so that no one conversation is quoted.
func samples(values []value) string {
	const mostShown, longest = 3, 20
	using := usage{}
	for _, v := range values {
		if len(v.text) <= longest && v.text != "" && v.text == slug(v.text) && (len(v.text) == 1 || !digits().MatchString(v.text)) {
			using.note(inert.Code(v.text), v.turn)
		}
	}
	shown := slices.Sorted(maps.Keys(using.shared(quorum{sessions: 2})))
	if len(shown) == 0 {
		return ""
	}
	return ", such as " + list(first(shown, mostShown), "or")
}

func valueTurns(values []value) []string {
	return mapped(values, func(v value) string { return v.turn })
}
