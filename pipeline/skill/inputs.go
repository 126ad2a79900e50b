package skill

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	// requests holds what was asked in each turn.
	requests map[string]string
	named    []input
}

var (
	token = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)<[\w-]+>|\d+(?:[.:-]\d+)+|\d[\pL\d]*|v\b|\pL+|.`)
	})
	secret = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[REDACTED:[\w-]+\]`) })
)

// merge returns one text that stands for all the values. flag and before are the words that lead up to them.
func (in *inputs) merge(values []value, flag string, before []string) string {
	if isBranch(values, flag, before) {
		return in.branch(values)
	}
	if text, ok := agreed(values); ok {
		return secret().ReplaceAllStringFunc(text, func(string) string { return in.open("secret") })
	}
	values = in.withKnown(values)
	if text, ok := agreed(values); ok {
		return text
	}
	quote := ""
	if most(values, func(v value) bool { return v.text != unquote(v.text) && strings.ContainsAny(v.text[:1], `"'`) }) {
		quote = `"`
		if most(values, func(v value) bool { return strings.HasPrefix(v.text, "'") }) {
			quote = "'"
		}
	}
	parts := make([][]string, len(values))
	for i := range values {
		values[i].text = unquote(values[i].text)
		parts[i] = token().FindAllString(values[i].text, -1)
	}
	name := func(values []value, lead string) string {
		return in.add(values, in.nameFor(values, flag, lead))
	}
	if in.typed(values) {
		return quote + name(values, "") + quote
	}
	// A sentence has a fixed form only if it differs in a figure, as "Release 1.2" does.
	if !has(proseFlags, flag) || most(values, func(v value) bool { return digits().MatchString(v.text) }) {
		if text, ok := mergeInPlace(values, parts, name); ok {
			return quote + text + quote
		}
	}
	if has(proseFlags, flag) || most(values, func(v value) bool { return strings.Count(v.text, " ") > 2 }) {
		return quote + name(values, "") + quote
	}
	return quote + mergeEnds(values, parts, name) + quote
}

func agreed(values []value) (string, bool) {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = unquote(v.text)
	}
	text, n := commonest(texts)
	return values[slices.Index(texts, text)].text, n == len(values) || (n >= 9 && 10*n >= 9*len(values))
}

// withKnown writes the names of earlier inputs where most turns repeat their values.
func (in *inputs) withKnown(values []value) []value {
	values = slices.Clone(values)
	for _, known := range in.named {
		replaced := slices.Clone(values)
		for i, v := range values {
			if at := slices.IndexFunc(known.values, func(k value) bool { return k.turn == v.turn }); at >= 0 {
				replaced[i].text = replaceWhole(v.text, known.values[at].text, "<"+known.name+">")
			}
		}
		if most(replaced, func(v value) bool { return !slices.Contains(values, v) }) {
			values = slices.DeleteFunc(replaced, func(v value) bool { return slices.Contains(values, v) })
		}
	}
	return values
}

// replaceWhole replaces old where it is not a piece of a longer word or number.
func replaceWhole(text, old, replacement string) string {
	if old == "" || !strings.Contains(text, old) {
		return text
	}
	whole := regexp.MustCompile(`(^|[^\pL\d<]|\bv)` + regexp.QuoteMeta(strings.ToValidUTF8(old, "")) + `($|[^\pL\d>])`)
	return whole.ReplaceAllString(text, "${1}"+replacement+"${2}")
}

// typed reports whether the values are, as a rule, in the requests.
func (in *inputs) typed(values []value) bool {
	return most(values, func(v value) bool {
		return v.text != "" && replaceWhole(strings.ToLower(in.requests[v.turn]), strings.ToLower(v.text), "") != strings.ToLower(in.requests[v.turn])
	})
}

type namer func(values []value, lead string) string

// mergeInPlace handles values of one shape that differ in a few places, such as a query or an address.
func mergeInPlace(values []value, parts [][]string, name namer) (string, bool) {
	var differing []int
	for at, part := range parts[0] {
		if slices.ContainsFunc(parts, func(other []string) bool { return len(other) != len(parts[0]) || other[at] != part }) {
			differing = append(differing, at)
		}
	}
	if len(differing) == 0 || len(differing) > 3 || 3*len(differing) > len(parts[0]) || spansOneName(parts[0], differing) {
		return "", false
	}
	merged := slices.Clone(parts[0])
	for _, at := range differing {
		slot := slices.Clone(values)
		for i := range slot {
			slot[i].text = parts[i][at]
		}
		merged[at] = name(slot, strings.Join(merged[:at], ""))
	}
	return strings.Join(merged, ""), true
}

// spansOneName is true when two differing parts are halves of a name such as fix-login.
func spansOneName(parts []string, differing []int) bool {
	return slices.ContainsFunc(differing, func(at int) bool { return slices.Contains(differing, at+2) && has(" - _ ", parts[at+1]) })
}

// mergeEnds keeps the start and the end that all values share.
func mergeEnds(values []value, parts [][]string, name namer) string {
	shortest := len(slices.MinFunc(parts, func(a, b []string) int { return len(a) - len(b) }))
	same := func(part func([]string) string) bool {
		return count(parts, func(p []string) bool { return part(p) == part(parts[0]) }) == len(parts)
	}
	start, end := 0, 0
	for start < shortest-1 && same(func(p []string) string { return p[start] }) {
		start++
	}
	for start+end < shortest-1 && same(func(p []string) string { return p[len(p)-1-end] }) {
		end++
	}
	// What is kept must end at a separator, or else it is half of a name.
	for start > 0 && !strings.ContainsAny(parts[0][start-1], "/-_=:#@. >") && parts[0][start-1] != "v" {
		start--
	}
	for end > 0 && (!strings.ContainsAny(parts[0][len(parts[0])-end], "/-_:@. <") || parts[0][len(parts[0])-1] == ".") {
		end--
	}
	slot := slices.Clone(values)
	for i, p := range parts {
		slot[i].text = strings.Join(p[start:len(p)-end], "")
	}
	lead := strings.Join(parts[0][:start], "")
	return lead + name(slot, lead) + strings.Join(parts[0][len(parts[0])-end:], "")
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
	var text strings.Builder
	for _, known := range in.named {
		for _, v := range known.values {
			if strings.Count(v.text, " ") < 2 {
				text.WriteString(slug(v.text) + " ")
			}
		}
	}
	return terms(strings.ReplaceAll(text.String(), "-", " "))
}

// lines explains the inputs that text uses. A value is shown only if several
// sessions typed it, so that no one conversation is quoted.
func (in *inputs) lines(text string) (lines []Line) {
	for _, known := range in.named {
		placeholder := "<" + known.name + ">"
		if !strings.Contains(text, placeholder) || in.origin(known) == "" {
			continue
		}
		line := Line{Text: inert.Code(placeholder) + ": " + in.origin(known)}
		byText := map[string][]string{}
		var usual []string
		for _, v := range known.values {
			line.Turns, byText[v.text] = append(line.Turns, v.turn), append(byText[v.text], v.turn)
			if countSessions(byText[v.text]) > 1 && in.typed([]value{v}) && len(v.text) <= 30 && !slices.Contains(usual, inert.Code(v.text)) {
				usual = append(usual, inert.Code(v.text))
			}
		}
		if len(usual) > 0 {
			line.Text += ", such as " + list(usual[:min(len(usual), 3)], "or")
		}
		line.Text += "."
		lines = append(lines, line)
	}
	return lines
}
