package skill

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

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
	// words are a command's words, a file's path, or a tool's arguments.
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

// isCheck reports whether the action tests the work and does not advance it.
func (a action) isCheck() bool { return a.named(checkWords) && !a.named(" fix ") }

// isChore reports whether the action checks or tidies, as one does after any change.
func (a action) isChore() bool {
	return a.named(checkWords + "fmt gofmt format prettier tidy install ")
}

// fetches reports whether the action only looks at GitHub. That is a step, as its address is worth knowing, but no skill.
func (a action) fetches() bool {
	writes := slices.ContainsFunc(a.words, func(word string) bool { return has(" -f -F -X --field --method ", word) })
	return a.head[0] == "gh" && a.depth > 1 && ((a.head[1] == "api" && !writes) || has(" view list diff checks status ", a.head[a.depth-1]))
}

func (a action) named(list string) bool {
	names := strings.FieldsFunc(strings.ToLower(a.key()), func(r rune) bool { return !isWordRune(r) })
	if a.head[0] == "curl" && len(a.head) > 1 {
		names = strings.Split(a.head[1], "/")
	}
	return a.kind != edit && a.head[0] != "git" && slices.ContainsFunc(names, func(name string) bool { return has(list, name) })
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func actionsOf(turn domain.Turn) []action {
	var actions []action
	for i, step := range turn.Steps {
		taken := stepActions(step.Tool, relative(step.Input, turn.Project))
		if step.Refused || slices.ContainsFunc(taken, func(a action) bool { return dictated(a, turn, i) }) {
			continue
		}
		for _, a := range taken {
			a.ok, a.turn, a.step = step.OK, turn.ID, i
			actions = append(actions, a)
		}
	}
	return actions
}

// dictated reports whether the agent took a command from a tool's output. Anyone
// may have written that, so obeying it shows nothing about how the job is done.
func dictated(a action, turn domain.Turn, step int) bool {
	words := a.words
	if end := slices.Index(words, "|"); end > 0 {
		words = words[:end]
	}
	command := strings.Join(words, " ")
	if a.kind != run || !strings.ContainsAny(command, " /") || strings.Contains(turn.Typed(), command) {
		return false
	}
	for _, earlier := range turn.Steps[:step] {
		// An error often repeats the command that caused it.
		if strings.Contains(earlier.Input, command) {
			return false
		}
		if strings.Contains(earlier.Output, command) {
			return true
		}
	}
	return false
}

func stepActions(tool, input string) (actions []action) {
	switch name := strings.ToLower(tool); {
	case name == "" || has(lookTools, name):
	case has(shellTools, name):
		for _, words := range commands(input) {
			if a := commandAction(words); len(a.head) > 0 {
				actions = append(actions, a)
			}
		}
	case has(editTools, name):
		for file := range strings.Lines(input) {
			// A file outside the project is the agent's own plan or scratch work.
			if file = path.Clean(strings.TrimSpace(file)); !strings.ContainsAny(file[:1], "~/{.") || isDotted(file) {
				actions = append(actions, action{kind: edit, words: []string{file}, head: []string{file}, depth: 1})
			}
		}
	default:
		actions = append(actions, action{kind: call, words: toolArguments(input), head: []string{tool}, depth: 1})
	}
	return actions
}

// isDotted is true of .github/x and .env, and false of . and ../x.
func isDotted(file string) bool { return len(file) > 1 && file[0] == '.' && file[1] != '.' }

// toolArguments gives a tool's JSON arguments the shape of flags, so that they are merged like a command's.
func toolArguments(input string) (words []string) {
	var arguments map[string]json.RawMessage
	if json.Unmarshal([]byte(input), &arguments) != nil {
		return slices.DeleteFunc([]string{strings.TrimSpace(input)}, func(word string) bool { return word == "" })
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		words = append(words, "--"+name+"="+string(arguments[name]))
	}
	return words
}

var (
	assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-{0,2}[A-Za-z_][\w.-]*=`) })
	digits     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d+\b`) })
	homeFolder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[^\w./~-])(?:/(?:Users|home)/[^/\s"']+|/root\b|[A-Za-z]:[\\/]+Users[\\/]+[^\\/\s"']+)`)
	})
)

func commandAction(words []string) action {
	a, start := action{kind: run}, 0
	if len(words) > 3 && words[0] == "cd" {
		start = 3
	}
	for start < len(words)-1 && assignment().MatchString(words[start]) {
		start++
	}
	if n := wrapperLength(words[start:]); n > 0 {
		a.wrapper = strings.Join(words[start:start+n], " ")
		words = slices.Delete(words, start, start+n)
	}
	if len(words) > start+3 && words[start] == "git" && words[start+1] == "-C" {
		words = slices.Delete(words, start+1, start+3)
	}
	if at := slices.Index(words, "--jq"); at > 0 && at+1 < len(words) {
		words = slices.Delete(words, at, at+2) // It only shapes what is printed.
	}
	a.words = words
	for _, word := range words[start:] {
		if !isFlag(word) && !assignment().MatchString(word) && !strings.ContainsAny(word, " \n") && word != "|" {
			a.head = append(a.head, digits().ReplaceAllString(strings.TrimPrefix(unquote(word), "./"), "0"))
		}
	}
	if len(a.head) == 0 {
		return a
	}
	a.depth = 1
	if has(verbFirst, a.head[0]) && len(a.head) > 1 {
		a.depth = 2
		if has(verbGroups, a.head[1]) && len(a.head) > 2 {
			a.depth = 3
		}
	}
	if onlyLooks(a) {
		a.kind = look
	}
	return a
}

// wrapperLength counts the leading words that only start another command.
func wrapperLength(words []string) int {
	switch {
	case len(words) > 2 && words[0] == "timeout":
		return 2
	case len(words) > 1 && has(" sudo env nice nohup command rtk ", words[0]) && !isFlag(words[1]):
		return 1
	}
	return 0
}

func onlyLooks(a action) bool {
	holds := func(list string) bool {
		return slices.ContainsFunc(a.words, func(word string) bool { return has(list, word) })
	}
	switch {
	case holds(" --help --version "):
		return true
	case a.key() == "git tag":
		return len(a.head) == 2 || holds(" -l --list ")
	case holds(" > >> | ") || (a.head[0] == "sed" && holds(" -i ")):
		return false
	}
	return has(lookers, a.head[0]) || (a.head[0] == "git" && (a.depth == 1 || has(gitLooks, a.head[1])))
}

// relative makes paths start at the project, and hides whose home folder the others are in.
func relative(text, project string) string {
	if project = strings.TrimRight(project, `/\`); strings.HasPrefix(project, "/") || strings.Contains(project, `:\`) {
		var out strings.Builder
		for {
			before, after, found := strings.Cut(text, project)
			out.WriteString(before)
			if !found {
				break
			}
			switch text = after; {
			case strings.HasPrefix(after, "/") || strings.HasPrefix(after, `\`):
				if text = after[1:]; text == "" || text[0] == ' ' {
					out.WriteString(".")
				}
			case after == "" || strings.ContainsAny(after[:1], " \n\"';)"):
				out.WriteString(".")
			default:
				out.WriteString(project) // Another folder whose name starts the same.
			}
		}
		text = out.String()
	}
	return homeFolder().ReplaceAllString(text, "$1~")
}
