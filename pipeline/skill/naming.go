package skill

import (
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
// the part of the same word before it, and before holds the earlier words.
func (in *inputs) nameFor(values []value, flag, lead string, before []string) string {
	shape, command := shapeOf(values, shapes()), strings.Join(before, " ")
	leading := strings.FieldsFunc(lead, func(r rune) bool { return !isWordRune(r) && r != '_' })
	switch {
	case shape == "number" && len(leading) > 0 && strings.HasSuffix(lead, "s/") && !strings.HasSuffix(lead, ">/") && len(values[0].text) > 0 && values[0].text[0] != '0':
		return slug(strings.TrimSuffix(leading[len(leading)-1], "s")) + "-id"
	case len(leading) > 0 && strings.HasSuffix(strings.TrimRight(lead, ` "'`), "="):
		return slug(leading[len(leading)-1])
	case lead == "" && len(slug(flag)) > 2:
		return slug(flag)
	case shape != "" && shape != "number":
		return shape
	case has(proseFlags, flag):
		return "message"
	case has(" push checkout switch merge rebase ", wordAfter(before, "git")) && !strings.HasSuffix(command, "--"):
		return "branch"
	}
	if beside := in.wordBeside(values); beside != "" {
		return beside
	}
	switch {
	case shape != "":
		return shape
	case lead == "" && most(values, func(v value) bool { return isPath(v.text) }):
		return "file"
	case strings.HasSuffix(lead, "/"):
		return "name"
	}
	return "value"
}

// wordAfter returns the word after program in a command, or "".
func wordAfter(words []string, program string) string {
	if at := slices.Index(words, program); at >= 0 && at+1 < len(words) {
		return words[at+1]
	}
	return ""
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
		if word, n := commonest(candidates); 2*n > len(values) && len(terms(word)) > 0 {
			return word
		}
	}
	return ""
}

// origin says where the agent gets an input.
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
	case most(known.values, func(v value) bool { return strings.Contains(v.text, " ") }):
		return "write it for the case at hand"
	}
	return "look it up for the case at hand"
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
