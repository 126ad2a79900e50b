package skill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/words"
)

// describe names the job from the words that the requests share, so that it quotes no one conversation.
func (e extraction) describe(steps []step) (name, title, description string) {
	doing := terms(strings.Join(mapped(steps, func(s step) string { return s.Key }), " "))
	asked := phraser{values: e.inputs.terms(), doing: doing}.phrases(e.verified)
	main := mainStep(steps)
	title, manner, when := "Run "+cmp.Or(main, "the usual procedure"), " the way this project does", "Use when asked for it by name."
	if len(asked) > 0 {
		title, when = e.title(asked[0]), "Use "+occasions(asked)+"."
		if asked[0].verb == "" && most(e.verified, func(x example) bool { return isForeign(x.request) }) {
			title, manner = capital(asked[0].object), ""
		}
	}
	if name = nameFrom(title); name == "" {
		name = nameFrom(main)
	}
	return name, title, title + manner + means(steps) + ". " + when
}

// title makes an order of a phrase.
func (e extraction) title(p phrase) string {
	switch {
	case p.verb != "":
		return capital(p.String())
	case most(e.verified, func(x example) bool { return isQuestion(strings.ReplaceAll(leadingWord(x.request), "'", "")) }):
		return "Answer questions about " + p.object
	}
	return "Handle " + p.object
}

// isForeign reports whether a text seems not to be English.
func isForeign(text string) bool {
	split := words.Split(text)
	foreign := count(split, func(word string) bool { return isForeignGrammar(word) || slug(word) != word })
	return foreign > count(split, words.IsStop)
}

// occasions says when to load the skill, as in "when asked to add or create a migration".
func occasions(asked []phrase) string {
	const mostVerbs = 3
	var orders, topics, clauses []string
	for _, p := range asked {
		if p.verb == "" {
			topics = append(topics, p.object)
		} else {
			orders = append(orders, strings.TrimSpace(list(first(append([]string{p.verb}, p.synonyms...), mostVerbs), "or")+" "+p.object))
		}
	}
	if len(orders) > 0 {
		clauses = append(clauses, "when asked to "+list(orders, "or"))
	}
	if len(topics) > 0 {
		clauses = append(clauses, "when a request is about "+list(topics, "or"))
	}
	return strings.Join(clauses, ", or ")
}

// means names what sets the procedure apart, as in ": edit CHANGELOG.md; run make release".
func means(steps []step) string {
	const mostNamed = 4
	var parts []string
	for _, of := range []kind{run, call, edit} {
		named := only(steps, func(s step) bool {
			return s.kind == of && s.Particular && s.when == "" && !s.styled && !containsAny(s.Key, "*", "/0")
		})
		if verb := map[kind]string{run: "run ", call: "call ", edit: "edit "}[of]; len(named) > 0 {
			parts = append(parts, verb+list(first(slices.Compact(mapped(named, step.shortName)), mostNamed), "and"))
		}
	}
	if slices.ContainsFunc(steps, func(s step) bool { return s.styled }) {
		parts = append(parts, "follow its message style")
	}
	if extra := only(steps, func(s step) bool { return s.when != "" }); len(extra) > 0 {
		parts = append(parts, "include "+list(mapped(first(extra, mostNamed), step.shortName), "or")+" if asked")
	}
	if len(parts) == 0 {
		return ""
	}
	return ": " + strings.Join(parts, "; ")
}

// shortName is the step's key, less a tool's plug-in and a command's addresses and quoted text.
func (s step) shortName() string {
	if s.kind == call {
		return last(strings.Split(s.Key, "__"), 1)[0]
	}
	name := s.head[:s.depth]
	if end := slices.IndexFunc(name, func(word string) bool { return strings.ContainsAny(word, " @") || strings.Contains(word, "://") }); end > 0 {
		name = name[:end]
	}
	return strings.Join(name, " ")
}

// mainStep names the last step that is the project's own, a check only for want of others, or returns "".
func mainStep(steps []step) string {
	own := only(steps, func(s step) bool { return s.Particular })
	work := only(own, func(s step) bool { return s.kind != edit && !s.isChore() })
	if all := slices.Concat(own, work); len(all) > 0 {
		return all[len(all)-1].shortName()
	}
	return ""
}

func nameFrom(title string) string {
	const mostParts = 4
	var parts []string
	for _, word := range strings.FieldsFunc(title, isSeparator) {
		if len(parts) >= mostParts-1 && isPreposition(word) {
			break // The rest only says where or for whom.
		}
		if part := slug(word); part != "" && hasMeaning(word) && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return ValidName(strings.Join(first(parts, mostParts), "-"))
}

// ValidName makes text fit the rules for a skill's name, with room for a number after it. It may return "".
func ValidName(text string) string {
	name := slug(strings.NewReplacer("claude", " ", "anthropic", " ").Replace(strings.ToLower(text)))
	return strings.TrimRight(name[:min(len(name), maxName-4)], "-")
}
