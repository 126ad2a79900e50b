package skill

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	token = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)<[\w-]+>|\d+(?:[.:-]\d+)+|\d[\pL\d]*|v\b|\pL+|.`)
	})
	secret = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[REDACTED:[\w-]+\]`) })
)

// merge returns one text that stands for all the values that followed a flag, and keeps what form they share.
func (in *inputs) merge(values []value, flag string) string {
	return in.mergeWith(values, flag, func(values []value, name namer) string {
		// A sentence has a fixed form only if it is short and differs in a figure, as "Release 1.2" does.
		figures := most(values, func(v value) bool { return hasDigit(v.text) && !strings.Contains(v.text, "\n") })
		if in.typed(values) || (isProseFlag(flag) && !figures) {
			return name(values, "")
		}
		parts := mapped(values, func(v value) []string { return token().FindAllString(v.text, -1) })
		if text, ok := mergeInPlace(values, parts, name); ok {
			return text
		}
		if isProseFlag(flag) || most(values, func(v value) bool { return strings.Count(v.text, " ") > 2 }) {
			return name(values, "")
		}
		return mergeEnds(values, parts, name)
	})
}

// mergeWhole is merge for values that have no form worth keeping.
func (in *inputs) mergeWhole(values []value, flag string) string {
	return in.mergeWith(values, flag, func(values []value, name namer) string { return name(values, "") })
}

// mergeWith returns the text that the values agree on, or else what differing makes of them without their quotes.
func (in *inputs) mergeWith(values []value, flag string, differing func([]value, namer) string) string {
	text, ok := agreed(values)
	if !ok {
		values = in.withKnown(values)
		text, ok = agreed(values)
	}
	if !ok {
		quote, _ := commonest(mapped(values, func(v value) string { return v.text[:(len(v.text)-len(unquote(v.text)))/2] }))
		values = mapped(values, func(v value) value { return value{v.turn, unquote(v.text)} })
		text = quote + differing(values, func(values []value, lead string) string { return in.add(values, in.nameFor(values, flag, lead)) }) + quote
	}
	return secret().ReplaceAllStringFunc(text, func(string) string { return in.open("secret") })
}

// agreed returns the text that all values have, but for one in ten.
func agreed(values []value) (string, bool) {
	texts := mapped(values, func(v value) string { return unquote(v.text) })
	text, n := commonest(texts)
	return values[slices.Index(texts, text)].text, 10*n >= 9*len(values)
}

// namer makes an input of values, and returns its placeholder. lead is the part of the same word before them.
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
	return slices.ContainsFunc(differing, func(at int) bool { return slices.Contains(differing, at+2) && strings.ContainsAny(parts[at+1], "-_") })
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
