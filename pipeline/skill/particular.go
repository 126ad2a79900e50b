package skill

import (
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

// isParticular reports whether a merged command names a target, script or argument of the project's own.
func isParticular(a action, words []string) bool {
	if a.fetches() {
		return false
	}
	if !isGeneralProgram(a.head[0]) || (a.depth > 2 && a.head[1] == "run" && !isGeneralWord(a.head[2]) && !isGeneralProgram(a.head[2])) {
		return true
	}
	verbs := a.head[:1] // What follows an interpreter is a script.
	if hasOwnVerbs(a.head[0]) {
		verbs = a.head[:a.depth]
	}
	return slices.ContainsFunc(strings.Fields(strings.Join(words, " ")), func(word string) bool {
		if isFlag(word) {
			_, word, _ = strings.Cut(word, "=")
		}
		text := literal(word)
		return len(text) > 2 && word != a.wrapper && !isGeneralWord(text) && !isGeneralProgram(text) &&
			!isVerbGroup(text) && (!slices.Contains(verbs, text) || isPath(text))
	})
}

// isSetting reports whether a tool's argument holds fixed words that the requests do not give.
func (e extraction) isSetting(argument string) bool {
	return slices.ContainsFunc(terms(literal(argument[len(assigned(argument)):])), func(term string) bool {
		return len(term) > 1 && !slices.Contains(terms("true false null"), term) && !e.asksFor([]string{term})
	})
}

// literal returns a word without its inputs and quotes.
func literal(word string) string {
	return strings.Trim(placeholder().ReplaceAllString(word, ""), `"'`)
}

// matters weighs a step among the others. So far it is particular if it names something of the project's own.
func (e extraction) matters(s step, steps []step, openEnded bool) bool {
	work := only(steps, func(s step) bool { return !s.isChore() })
	switch {
	case s.isChore():
		return e.choreMatters(s, work, openEnded)
	case s.kind == call && len(work) == 1:
		// A tool describes itself, so one call is a skill only for its settings, and if the turns did little else.
		return s.Particular && most(e.verified, func(x example) bool { return len(x.Steps) <= 4 })
	case s.kind == call:
		return s.Particular || !s.fetches()
	case s.editsCode() && len(work) == 1:
		return false // One source file and the usual checks are a bug that came back.
	}
	return s.Particular
}

// choreMatters reports whether a check is news, since any agent checks its work. It is when it guards the very
// thing that is asked for, or when other jobs do without it and it is the project's own or part of a procedure.
func (e extraction) choreMatters(chore step, work []step, openEnded bool) bool {
	if most(e.verified, func(x example) bool { return strings.Contains(x.request, chore.Key) }) {
		return false // The request gives the command.
	}
	guarded := only(work, func(s step) bool { return s.kind == run && !s.fetches() })
	if slices.ContainsFunc(guarded, func(s step) bool { return e.asksFor(terms(s.Key)) }) {
		return true
	}
	// After a change to code, checks are run whatever the job was, unless the job is about them.
	routine := most(e.verified, changesCode) && !e.asksFor(terms(chore.Key))
	procedure := slices.ContainsFunc(guarded, func(s step) bool { return s.Particular || chore.Particular })
	return (procedure || (chore.Particular && !routine && !openEnded)) && !e.isHabit(chore.action)
}

// asksFor reports whether most requests use one of these terms.
func (e extraction) asksFor(terms []string) bool {
	return most(e.verified, func(x example) bool { return overlap(terms, x.terms) > 0 })
}

func changesCode(x example) bool { return slices.ContainsFunc(x.actions, action.editsCode) }

// openEnded reports whether the turns mostly go their own ways, as in writing a
// feature or settling a merge. A source file that they share is then a coincidence.
func (e extraction) openEnded(chosen map[string]group) bool {
	// A procedure is asked for by name. A change to code takes a paragraph, or a pasted error.
	const longRequest, fewFiles = 12, 2
	described := most(e.verified, func(x example) bool { return len(x.terms) > longRequest })
	return most(e.verified, func(x example) bool {
		merges := slices.ContainsFunc(x.actions, func(a action) bool { return a.key() == "git merge" || a.key() == "git rebase" })
		own := only(x.actions, func(a action) bool { return a.kind == edit && (chosen[a.key()] == nil || a.key() != a.words[0]) })
		return merges || (described && changesCode(x)) || len(domain.Set(mapped(own, func(a action) string { return a.words[0] }))) > fewFiles
	})
}

// isHabit reports whether the agent often takes an action in other jobs too.
func (e extraction) isHabit(a action) bool {
	taken := count(e.neighbours(), func(x example) bool { return x.took(a) })
	busy := count(e.neighbours(), func(x example) bool {
		return slices.ContainsFunc(x.actions, func(a action) bool { return a.kind != look })
	})
	return taken >= 3 && 4*taken >= busy
}
