package skill

import (
	"regexp"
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
	trailer     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Z]\w+(?:-\w+)+|Refs|Fixes|Closes): `) })
)

// message is a commit message, or the title of a pull request or an issue.
type message struct {
	subject  string
	hasBody  bool
	trailers []string
}

func messageOf(a action) (m message) {
	var paragraphs []string
	for i, word := range a.words[1:] {
		if isSubjectFlag(a.words[i]) {
			paragraphs = append(paragraphs, unquote(word))
		}
	}
	m.subject, _, _ = strings.Cut(strings.Join(paragraphs, "\n"), "\n")
	for _, line := range strings.Split(strings.Join(paragraphs, "\n"), "\n")[1:] {
		switch match := trailer().FindStringSubmatch(line); {
		case match == nil:
			m.hasBody = m.hasBody || strings.TrimSpace(line) != ""
		case !strings.EqualFold(match[1], "Co-Authored-By"): // Agents add that one on their own.
			m.trailers = domain.Set(m.trailers, match[1:2])
		}
	}
	return m
}

// messageStyle describes the messages that git or gh was given. It is particular when an agent would not write that way unasked.
func messageStyle(g group) (style string, particular bool) {
	messages := only(mapped(g, messageOf), func(m message) bool { return m.subject != "" })
	if 2*len(messages) <= len(g) || (g[0].head[0] != "git" && g[0].head[0] != "gh") {
		return "", false
	}
	var rules, trailers []string
	subjects := mapped(messages, func(m message) string { return m.subject })
	if prefix := prefixStyle(subjects); prefix != "" {
		rules, particular = append(rules, prefix), true
	} else if usual(subjects, isPlainSubject) {
		rules = append(rules, plainStyle(subjects))
	}
	if usual(messages, func(m message) bool { return m.hasBody }) {
		rules = append(rules, "Explain the change in a body, after a blank line.")
	}
	for _, m := range messages {
		trailers = append(trailers, m.trailers...)
	}
	if name, n := commonest(trailers); nearlyAll(n, len(messages)) {
		rules, particular = append(rules, "End with a "+inert.Code(name+":")+" line."), true
	}
	return strings.Join(rules, " "), particular
}

// usual asks for more than two in three, so that two of three messages make no custom.
func usual[T any](values []T, holds func(T) bool) bool { return 3*count(values, holds) > 2*len(values) }

func prefixStyle(subjects []string) string {
	switch {
	case usual(subjects, conventional().MatchString):
		matches := mapped(only(subjects, conventional().MatchString), conventional().FindStringSubmatch)
		form := "`type: summary`"
		if most(matches, func(match []string) bool { return match[2] != "" }) {
			form = "`type(scope): summary`"
		}
		types := domain.Set(mapped(matches, func(match []string) string { return inert.Code(match[1]) }))
		return "Write the subject as a Conventional Commit, " + form + ", with a type such as " + list(types, "or") + "."
	case usual(subjects, ticketFirst().MatchString):
		ticket := ticketFirst().FindString(only(subjects, ticketFirst().MatchString)[0])
		return "Start the subject with the ticket, as in " + inert.Code(digits().ReplaceAllString(ticket, "123")+"summary") + "."
	case usual(subjects, areaFirst().MatchString):
		return "Start the subject with the part of the project that changed, as in `area: summary`."
	}
	return ""
}

func isPlainSubject(subject string) bool {
	return subject[0] >= 'A' && subject[0] <= 'Z' && !areaFirst().MatchString(subject)
}

func plainStyle(subjects []string) string {
	if verbs := only(mapped(subjects, leadingWord), isVerb); 2*len(verbs) > len(subjects) {
		verb, _ := commonest(verbs)
		return "Start the subject with a capitalised verb, such as “" + capital(verb) + "”, and no type prefix."
	}
	return "Start the subject with a capital letter and no type prefix."
}
