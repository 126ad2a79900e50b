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

// choreMatters reports whether a check is news, since any agent checks its work. It is when it guards the very
// thing that is asked for, or when other jobs do without it and it is the project's own or part of a procedure.
func (e extraction) choreMatters(chore action, line Line, keys []string) bool {
	guarded := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		a := e.groups[key][0]
		return a.kind != run || a.isChore() || a.fetches()
	})
	named := terms(strings.Join(guarded, " "))
	if most(e.Verified, func(turn domain.Turn) bool { return overlap(terms(request(turn)), named) > 0 }) {
		return true
	}
	return !e.isHabit(chore) && (len(guarded) > 0 || (line.Particular && !e.openEnded(keys)))
}

// openEnded reports whether the turns mostly go their own ways, as in writing a
// feature or settling a merge. A source file that they share is then a coincidence.
func (e extraction) openEnded(keys []string) bool {
	return most(e.actions, func(actions []action) bool {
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
	return taken >= 3 && 6*taken >= len(e.Others)
}
