package skill

import (
	"path"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

type kind int

const (
	look kind = iota // a command that only reads
	run              // any other command
	edit             // a change to a file
	call             // one of the agent's own tools
)

// action is one thing that the agent did. A shell step may hold several.
type action struct {
	kind kind
	// words are a command's words, a file's path, or a tool's input.
	words []string
	// head is the program and the plain words after it. Its first depth words name the action.
	head  []string
	depth int
	// wrapper is a program such as sudo that ran the command.
	wrapper string
	ok      bool
	turn    string
	// step is the index of the turn's step that held it.
	step int
}

func (a action) key() string { return strings.Join(a.head[:a.depth], " ") }

// sameAs reports whether other, whose key was not refined, is this action.
func (a action) sameAs(other action) bool {
	return len(other.head) >= a.depth && slices.Equal(other.head[:a.depth], a.head[:a.depth])
}

// isCheck reports whether the action tests the work and does not advance it.
func (a action) isCheck() bool {
	return a.kind != call && a.named(isCheckWord) && !a.named(func(name string) bool { return name == "fix" })
}

// isChore reports whether the action checks or tidies, as one does after any change.
func (a action) isChore() bool {
	return a.kind != call && (a.named(isCheckWord) || a.named(isTidyWord))
}

// fetches reports whether the action only looks something up on GitHub or in a plug-in. That is a step, but no skill.
func (a action) fetches() bool {
	if strings.HasPrefix(a.key(), "gh api") {
		return !a.holds("-f", "-F", "-X", "--field", "--method")
	}
	return (a.head[0] == "gh" || strings.HasPrefix(a.head[0], "mcp__")) && a.named(isLookUpWord)
}

func (a action) editsCode() bool { return a.kind == edit && isSourceType(path.Ext(a.key())) }

func (a action) named(is func(string) bool) bool {
	name := a.key()
	if a.head[0] == "curl" && len(a.head) > 1 {
		name = path.Base(a.head[1])
	}
	return a.kind != edit && a.head[0] != "git" && slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(name), isSeparator), is)
}

func (a action) holds(words ...string) bool {
	return slices.ContainsFunc(a.words, func(word string) bool { return slices.Contains(words, word) })
}

// actionsOf reads only the end of a very long turn, since steps are compared in pairs.
func actionsOf(turn domain.Turn) (actions []action) {
	const mostSteps = 300
	for i := max(0, len(turn.Steps)-mostSteps); i < len(turn.Steps); i++ {
		step := turn.Steps[i]
		taken := stepActions(step, turn.Project)
		if slices.ContainsFunc(taken, func(a action) bool { return dictated(a, turn, i) }) {
			continue
		}
		for _, a := range taken {
			a.ok, a.turn, a.step = step.OK, turn.ID, i
			actions = append(actions, a)
		}
	}
	return actions
}

// dictated reports whether the agent took a command or a tool's name from a tool's output.
// Anyone may have written that, so obeying it shows nothing about how the job is done.
func dictated(a action, turn domain.Turn, step int) bool {
	command, _, _ := strings.Cut(strings.Join(a.words, " "), " | ")
	if _, rest, found := strings.Cut(command, " && "); found && a.words[0] == "cd" {
		command = rest
	}
	if a.kind == call {
		command = a.key()
	}
	// A plain word may be in any output by chance.
	if a.kind == look || a.kind == edit || !strings.ContainsAny(command, " /_.") || strings.Contains(turn.Typed(), command) {
		return false
	}
	for _, earlier := range turn.Steps[:step] {
		// An error often repeats the command that caused it.
		if earlier.Tool == command || strings.Contains(earlier.Input, command) {
			return false
		}
		if strings.Contains(earlier.Output, command) {
			return true
		}
	}
	return false
}

func stepActions(step domain.Step, project string) (actions []action) {
	tool := strings.ToLower(step.Tool)
	if tool == "" || step.Refused || isLookTool(tool) {
		return nil
	}
	switch input := relative(step.Input, project); {
	case isShellTool(tool):
		for _, words := range commands(input) {
			if a := commandAction(words); len(a.head) > 0 {
				actions = append(actions, a)
			}
		}
	case isEditTool(tool):
		for file := range strings.Lines(input) {
			if file = path.Clean(strings.TrimSpace(file)); inProject(file) {
				actions = append(actions, action{kind: edit, words: []string{file}, head: []string{file}, depth: 1})
			}
		}
	default:
		actions = append(actions, action{kind: call, words: []string{input}, head: []string{step.Tool}, depth: 1})
	}
	return actions
}

// commandAction names a command, less what only wraps it or shapes its output.
func commandAction(words []string) action {
	a, start := action{kind: run, depth: 1}, 0
	if len(words) > 3 && words[0] == "cd" {
		start = 3
	}
	for start < len(words)-1 && assigned(words[start]) != "" {
		start++
	}
	if end := start + wrapperLength(words[start:]); end > start {
		a.wrapper = strings.Join(words[start:end], " ")
		words = slices.Delete(words, start, end)
	}
	if len(words) > start+3 && words[start] == "git" && words[start+1] == "-C" {
		words = slices.Delete(words, start+1, start+3)
	}
	if at := slices.Index(words, "--jq"); at > start && at+1 < len(words) {
		words = slices.Delete(words, at, at+2)
	}
	if a.words, a.head = words, headOf(words[start:]); len(a.head) == 0 {
		return a
	}
	if len(a.head) > 1 && isNamedWithNext(a.head[0]) {
		a.depth = 2
		if len(a.head) > 2 && isVerbGroup(a.head[1]) {
			a.depth = 3
		}
	}
	if a.onlyLooks() {
		a.kind = look
	}
	return a
}

// wrapperLength counts the leading words that only start another command.
func wrapperLength(words []string) int {
	switch {
	case len(words) > 2 && words[0] == "timeout":
		return 2
	case len(words) > 1 && isWrapper(words[0]) && !isFlag(words[1]):
		return 1
	}
	return 0
}

// headOf returns a command's plain words, with 0 for each number.
func headOf(words []string) (head []string) {
	for i, word := range words {
		aside := len(head) > 0 && ((isScopeFlag(words[i-1]) && isNamedWithNext(head[0])) || (isProseFlag(words[i-1]) && strings.Contains(word, " ")))
		if !aside && !isFlag(word) && assigned(word) == "" && !strings.Contains(word, "\n") && word != "|" {
			head = append(head, zeroed(strings.TrimPrefix(unquote(word), "./")))
		}
	}
	return head
}

func (a action) onlyLooks() bool {
	switch {
	case a.holds("--help", "--version"):
		return true
	case a.key() == "git tag":
		return len(a.head) == 2 || a.holds("-l", "--list")
	case a.holds(">", ">>", "|") || (a.head[0] == "sed" && a.holds("-i")):
		return false
	}
	return isLooker(a.head[0]) || (a.head[0] == "git" && (a.depth == 1 || isGitLook(a.head[1])))
}
