package skill

import (
	"path"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

// isParticular reports whether a merged command names a target, script or argument of the project's own.
func isParticular(a action, words []string) bool {
	if !has(generalPrograms, a.head[0]) || (a.depth > 2 && a.head[1] == "run" && a.head[0] != "gh" && !has(generalWords, a.head[2])) {
		return true
	}
	if a.fetches() {
		return false
	}
	verbs := a.head[:a.depth]
	if !has(" git gh go cargo npm pip pip3 docker kubectl dotnet mvn gradle ", a.head[0]) {
		verbs = a.head[:1] // What follows an interpreter is a script.
	}
	return slices.ContainsFunc(strings.Fields(strings.Join(words, " ")), func(word string) bool {
		if isFlag(word) {
			_, word, _ = strings.Cut(word, "=")
		}
		literal := strings.Trim(placeholder().ReplaceAllString(word, ""), `"'`)
		return len(literal) > 2 && word != a.wrapper && !has(generalWords, literal) && !has(generalPrograms, literal) &&
			!has(verbGroups, literal) && (!slices.Contains(verbs, literal) || isPath(literal))
	})
}

// matters weighs a step among the others. own says whether it names something of the project's own.
func (e extraction) matters(a action, own bool, keys []string) bool {
	alone := count(keys, func(key string) bool { return !e.groups[key][0].isChore() }) == 1
	switch {
	case a.isChore():
		return e.choreMatters(a, own, keys)
	case alone && a.kind == edit && isSourceCode(a.key()):
		return false // One source file and the usual checks are a bug that came back.
	case alone && a.kind == call:
		// One call is the job only if the turns did little else, and it is no plain look-up in a plug-in.
		lookUp := strings.HasPrefix(a.key(), "mcp__") && a.named(" get list search ")
		return !lookUp && most(e.Verified, func(turn domain.Turn) bool { return len(turn.Steps) <= 4 })
	}
	return own
}

// choreMatters reports whether a check is news, since any agent checks its work. It is when it guards the very
// thing that is asked for, or when other jobs do without it and it is the project's own or part of a procedure.
func (e extraction) choreMatters(chore action, own bool, keys []string) bool {
	guarded := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		a := e.groups[key][0]
		return a.kind != run || a.isChore() || a.fetches()
	})
	if e.asksFor(strings.Join(guarded, " ")) {
		return true
	}
	// After a change to code, checks are run whatever the job was, unless the job is about them.
	routine := most(e.actions, changesCode) && !e.asksFor(chore.key())
	return !e.isHabit(chore) && (len(guarded) > 0 || (own && !routine && !e.openEnded(keys)))
}

// asksFor reports whether most requests use a word of text.
func (e extraction) asksFor(text string) bool {
	return most(e.Verified, func(turn domain.Turn) bool { return overlap(terms(request(turn)), terms(text)) > 0 })
}

func changesCode(actions []action) bool {
	return slices.ContainsFunc(actions, func(a action) bool { return a.kind == edit && isSourceCode(a.key()) })
}

// openEnded reports whether the turns mostly go their own ways, as in writing a
// feature or settling a merge. A source file that they share is then a coincidence.
func (e extraction) openEnded(keys []string) bool {
	// A procedure is asked for by name. A change to code takes a paragraph, or a pasted error.
	const longRequest = 12
	described := most(e.Verified, func(turn domain.Turn) bool { return len(terms(request(turn))) > longRequest })
	return most(e.actions, func(actions []action) bool {
		if described && changesCode(actions) {
			return true
		}
		if slices.ContainsFunc(actions, func(a action) bool { return a.key() == "git merge" || a.key() == "git rebase" }) {
			return true
		}
		var files []string
		for _, a := range actions {
			if a.kind == edit && (!slices.Contains(keys, a.key()) || a.key() != a.words[0]) {
				files = append(files, a.words[0])
			}
		}
		return len(domain.Set(files)) > 2
	})
}

func isSourceCode(file string) bool { return has(sourceCode, path.Ext(file)) }

// isHabit reports whether the agent often takes an action in other jobs too.
func (e extraction) isHabit(a action) bool {
	taken := count(e.Others, func(turn domain.Turn) bool { return slices.ContainsFunc(actionsOf(turn), a.sameAs) })
	busy := count(e.Others, func(turn domain.Turn) bool { return len(keysOf(turn)) > 0 })
	return taken >= 3 && 4*taken >= busy
}
