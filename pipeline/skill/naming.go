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

func isPath(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return !strings.Contains(word, " ") && (strings.Contains(word, "/") || (dot >= 0 && dot < len(word)-1 && word[dot+1] >= 'A'))
}

// nameFor names an input after its flag, its look, or the word beside it. lead is
// the part of the same word before it.
func (in *inputs) nameFor(values []value, flag, lead string) string {
	shape := shapeOf(values, shapes())
	leading := strings.FieldsFunc(lead, func(r rune) bool { return !isWordRune(r) && r != '_' })
	switch {
	case shape == "number" && len(leading) > 0 && strings.HasSuffix(lead, "s/") && !strings.HasSuffix(lead, ">/") && len(values[0].text) > 0 && values[0].text[0] != '0':
		return slug(strings.TrimSuffix(leading[len(leading)-1], "s")) + "-id"
	case len(leading) > 0 && strings.HasSuffix(strings.TrimRight(lead, ` "'`), "="):
		return slug(leading[len(leading)-1])
	case lead == "" && len(slug(flag)) > 2:
		return slug(flag[strings.LastIndexByte(flag, ' ')+1:])
	case shape != "" && shape != "number":
		return shape
	case has(proseFlags, flag):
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
	return at >= 0 && at+1 < len(before) && has(" push pull fetch checkout switch merge rebase ", before[at+1]) &&
		!slices.Contains(before, "--") && !has(proseFlags, flag) && shapeOf(values, shapes()) != "version" &&
		most(values, func(v value) bool { return strings.ContainsAny(strings.TrimPrefix(v.text, "origin/"), "/-") })
}

// branch keeps a prefix that is the project's custom, and drops one that is somebody's name.
func (in *inputs) branch(values []value) string {
	values = in.withKnown(values)
	if text, ok := agreed(values); ok && strings.Contains(text, "<") {
		return text
	}
	prefix, _, _ := strings.Cut(values[0].text, "/")
	if !has(" origin feature feat fix bugfix hotfix release chore ", prefix) || !most(values, func(v value) bool { return strings.HasPrefix(v.text, prefix+"/") }) {
		return in.open("branch")
	}
	for i := range values {
		values[i].text = strings.TrimPrefix(values[i].text, prefix+"/")
	}
	return prefix + "/" + in.add(values, cmp.Or(shapeOf(values, shapes()), "branch"))
}

// wordBeside finds what the requests call a value: "service" in "restart the billing service".
func (in *inputs) wordBeside(values []value) string {
	var after, before []string
	for _, v := range values {
		left, right, found := strings.Cut(strings.ToLower(in.requests[v.turn]), strings.ToLower(v.text))
		if fields := strings.Fields(right); found && len(fields) > 0 {
			after = append(after, slug(fields[0]))
		}
		// The first word of a request is its verb.
		if fields := strings.Fields(strings.TrimRight(left, `#"'`)); found && len(fields) > 1 {
			before = append(before, slug(fields[len(fields)-1]))
		}
	}
	for _, candidates := range [][]string{after, before} {
		if word, n := commonest(candidates); 2*n > len(values) && len(terms(word)) == 1 {
			return word
		}
	}
	return ""
}

// origin says where the agent gets an input, or nothing if its name says all that is known.
func (in *inputs) origin(known input) string {
	switch spelling := shapeOf(known.values, spellings()); {
	case known.name == "secret":
		return "a credential; take it from the environment and never print it"
	case known.name == "files":
		return "the files that belong to this change"
	case in.typed(known.values):
		return "from the request"
	case spelling != "":
		return "choose it to fit the request, in " + spelling
	}
	return ""
}

// slug keeps ASCII letters and digits, in lower case, with single hyphens between words.
func slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r > 'z' || !isWordRune(r) }), "-")
}

// list joins items as a sentence does.
func list(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}
