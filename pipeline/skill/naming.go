package skill

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

type shape struct {
	name  string
	match *regexp.Regexp
}

var shapes = sync.OnceValue(func() []shape {
	return []shape{
		{"date", regexp.MustCompile(`^\d{4}-\d\d-\d\d`)},
		{"month", regexp.MustCompile(`^\d{4}-\d\d$`)},
		{"version", regexp.MustCompile(`^v?\d+\.\d+(\.\d+)?([-+][\w.]+)?$`)},
		{"url", regexp.MustCompile(`^https?://`)},
		{"email", regexp.MustCompile(`^\S+@\S+\.\w+$`)},
		{"ticket", regexp.MustCompile(`^[A-Z]{2,}-\d+$`)},
		{"environment", regexp.MustCompile(`^(dev|development|qa|test|staging|stage|preview|prod|production)$`)},
		{"number", regexp.MustCompile(`^#?\d+$`)},
		{"commit", regexp.MustCompile(`^[0-9a-f]{7,40}$`)},
	}
})

var spellings = sync.OnceValue(func() []shape {
	return []shape{
		{"snake_case", regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)+$`)},
		{"kebab-case", regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`)},
		{"PascalCase", regexp.MustCompile(`^([A-Z][a-z0-9]+){2,}$`)},
	}
})

func shapeOf(values []value, among []shape) string {
	for _, s := range among {
		if most(values, func(v value) bool { return s.match.MatchString(v.text) }) {
			return s.name
		}
	}
	return ""
}

var camelHump = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })

// nameFor names an input after its flag, its look, or the word beside it. lead is
// the part of the same word before it.
func (in *inputs) nameFor(values []value, flag, lead string) string {
	shape := shapeOf(values, shapes())
	named := slug(camelHump().ReplaceAllString(flag[strings.LastIndexByte(flag, ' ')+1:], "$1-$2"))
	leading := strings.FieldsFunc(lead, func(r rune) bool { return isSeparator(r) && r != '_' })
	switch {
	case shape == "number" && len(leading) > 0 && strings.HasSuffix(lead, "s/") && !strings.HasSuffix(lead, ">/") && !strings.HasPrefix(values[0].text, "0"):
		return slug(strings.TrimSuffix(leading[len(leading)-1], "s")) + "-id"
	case len(leading) > 0 && strings.HasSuffix(strings.TrimRight(lead, ` "'`), "="):
		return slug(leading[len(leading)-1])
	case lead == "" && len(named) > 2:
		return named
	case shape != "" && shape != "number":
		return shape
	case isProseFlag(flag):
		return "message"
	}
	if beside := in.wordBeside(values); beside != "" {
		return beside
	}
	switch {
	case shape != "":
		return shape
	case lead == "" && most(values, func(v value) bool { return isPath(v.text) }):
		return "file"
	case strings.HasPrefix(lead, "./"):
		return "path"
	case strings.HasSuffix(lead, "/"):
		return "name"
	}
	return "value"
}

// isBranch reports whether values, given to git after these words, are branches that come and go.
func isBranch(values []value, flag string, before []string) bool {
	at := slices.Index(before, "git")
	return at >= 0 && at+1 < len(before) && takesBranch(before[at+1]) &&
		!slices.Contains(before, "--") && !isProseFlag(flag) && shapeOf(values, shapes()) != "version" &&
		most(values, func(v value) bool { return strings.ContainsAny(strings.TrimPrefix(v.text, "origin/"), "/-") })
}

// branch keeps a prefix that is the project's custom, and drops one that is somebody's name.
func (in *inputs) branch(values []value) string {
	values = in.withKnown(values)
	if text, ok := agreed(values); ok && strings.Contains(text, "<") {
		return text
	}
	prefix, _, _ := strings.Cut(values[0].text, "/")
	if !isBranchKind(prefix) || !most(values, func(v value) bool { return strings.HasPrefix(v.text, prefix+"/") }) {
		return in.open("branch")
	}
	values = mapped(values, func(v value) value { return value{v.turn, strings.TrimPrefix(v.text, prefix+"/")} })
	return prefix + "/" + in.add(values, cmp.Or(shapeOf(values, shapes()), "branch"))
}

// wordBeside finds what the requests call a value: "service" in "restart the billing service".
func (in *inputs) wordBeside(values []value) string {
	var after, before []string
	for _, v := range values {
		left, right, found := strings.Cut(in.requests[v.turn], strings.ToLower(v.text))
		if fields := strings.Fields(right); found && len(fields) > 0 {
			after = append(after, bare(fields[0]))
		}
		// The first word of a request is its verb.
		if fields := strings.Fields(strings.TrimRight(left, `#"'`)); found && len(fields) > 1 {
			before = append(before, bare(fields[len(fields)-1]))
		}
	}
	for _, candidates := range [][]string{after, before} {
		if word, n := commonest(candidates); 2*n > len(values) && len(terms(word)) == 1 {
			return slug(word)
		}
	}
	return ""
}
