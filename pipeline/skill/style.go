package skill

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

var (
	conventional = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]+\))?!?: `)
	})
	ticketFirst = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[?[A-Z]{2,}-\d+\]?:? `) })
	areaFirst   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w./-]+: `) })
	trailer     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^([A-Z]\w+(?:-\w+)+|Refs|Fixes|Closes): `) })
)

// messageStyle describes the commit messages or titles that a command was given.
// It is particular when an agent would not write that way unasked.
func messageStyle(g group) (style string, particular bool) {
	var messages []string
	for _, a := range g {
		if at := slices.IndexFunc(a.words, func(word string) bool { return has(" -m -am -sm --message --title ", word) }); at >= 0 && at+1 < len(a.words) {
			messages = append(messages, unquote(a.words[at+1]))
		}
	}
	if 2*len(messages) <= len(g) || !has(" git gh ", g[0].head[0]) {
		return "", false
	}
	rules := []string{subjectStyle(messages)}
	var trailers []string
	for _, message := range messages {
		var names []string
		for _, match := range trailer().FindAllStringSubmatch(message, -1) {
			names = append(names, match[1])
		}
		trailers = append(trailers, domain.Set(names)...)
	}
	// Agents add Co-Authored-By on their own.
	trailers = slices.DeleteFunc(trailers, func(name string) bool { return strings.EqualFold(name, "Co-Authored-By") })
	if name, n := commonest(trailers); nearlyAll(n, len(messages)) {
		rules = append(rules, "End with a "+inert.Code(name+":")+" line.")
	}
	particular = rules[0] != "" || len(rules) > 1
	if rules[0] == "" && nearlyAll(count(messages, isPlainSubject), len(messages)) {
		rules[0] = "Start the subject with a capital letter and no type prefix."
	}
	if nearlyAll(count(messages, hasBody), len(messages)) {
		rules = slices.Insert(rules, 1, "Explain the change in a body, after a blank line.")
	}
	return strings.TrimSpace(strings.Join(rules, " ")), particular
}

func subjectStyle(messages []string) string {
	usual := func(pattern *regexp.Regexp) bool { return 3*count(messages, pattern.MatchString) >= 2*len(messages) }
	switch {
	case usual(conventional()):
		var types []string
		scoped := 0
		for _, message := range messages {
			if match := conventional().FindStringSubmatch(message); match != nil {
				types, scoped = append(types, inert.Code(match[1])), scoped+min(1, len(match[2]))
			}
		}
		form := "type: summary"
		if 2*scoped > len(types) {
			form = "type(scope): summary"
		}
		return fmt.Sprintf("Write the subject as a Conventional Commit, `%s`, with a type such as %s.", form, list(domain.Set(types), "or"))
	case usual(ticketFirst()):
		example := messages[slices.IndexFunc(messages, ticketFirst().MatchString)]
		return "Start the subject with the ticket, as in " + inert.Code(digits().ReplaceAllString(ticketFirst().FindString(example), "123")+"summary") + "."
	case usual(areaFirst()):
		return "Start the subject with the part of the project that changed, as in `area: summary`."
	}
	return ""
}

func isPlainSubject(message string) bool {
	return message != "" && message[0] >= 'A' && message[0] <= 'Z' && !areaFirst().MatchString(message)
}

func hasBody(message string) bool {
	_, body, _ := strings.Cut(message, "\n\n")
	return body != "" && trailer().FindStringIndex(strings.SplitN(body, "\n", 2)[0]) == nil
}
