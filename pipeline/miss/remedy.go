package miss

import (
	"path"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

type toolKind int

const (
	otherTool toolKind = iota
	shell
	editor
	reader
)

var (
	shellTool  = holding("bash|shell|exec|terminal|command")
	editorTool = holding("edit|write|patch|replace|plan|askuser")
	readerTool = holding("read|view|grep|glob")
)

// kindOfTool goes by the name, since each agent has its own for the same few tools.
func kindOfTool(tool string) toolKind {
	switch name := strings.ToLower(tool); {
	case strings.Contains(name, "__"): // An MCP server's.
		return otherTool
	case shellTool(name):
		return shell
	case editorTool(name):
		return editor
	case readerTool(name):
		return reader
	}
	return otherTool
}

// command is the words of one simple command.
type command []string

// Inputs are cut short, so a shell's grammar would refuse many of them.
var shellWord = pattern(`\d*[<>]+&?\s*[^\s;|&]*|(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s;|&"'])+|[;|&\n]+`)

// commands splits a command line, leaving out redirections and here-documents.
func commands(line string) (list []command) {
	var current command
	heredoc := false
	for _, word := range append(shellWord().FindAllString(strings.ReplaceAll(line, "\\\n", " "), -1), ";") {
		switch bare := strings.TrimLeft(word, "012"); {
		case strings.ContainsAny(word[:1], ";|&\n"):
			if len(current) > 0 {
				list, current = append(list, current), nil
			}
			if heredoc && strings.Contains(word, "\n") {
				return list
			}
		case strings.HasPrefix(bare, "<") || strings.HasPrefix(bare, ">"):
			heredoc = heredoc || strings.HasPrefix(bare, "<<")
		default:
			current = append(current, word)
		}
	}
	return list
}

// String shortens what belongs to one occasion: long quotations and absolute paths.
func (c command) String() string {
	const longWord = 40
	short := make([]string, len(c))
	for i, word := range c {
		switch {
		case strings.ContainsAny(word[:1], `"'`) && (len(word) > longWord || strings.Contains(word, "\n")):
			word = `"…"`
		case word[0] == '/' && strings.Count(word, "/") > 3:
			word = "…/" + path.Base(word)
		}
		short[i] = word
	}
	return inert.Line(strings.Join(short, " "), 100)
}

// against is String without the arguments that another command has too, if either is long.
func (c command) against(other command) string {
	const long, opening = 60, 2
	if len(c.String()) <= long && len(other.String()) <= long {
		return c.String()
	}
	short := slices.Clone(c)
	for i, word := range c {
		if i >= opening && slices.Contains(other, word) {
			short[i] = "…"
		}
	}
	return slices.Compact(short).String()
}

// overlap is the share of the words in either command that are in both.
func (c command) overlap(other command) float64 {
	shared := 0
	for _, word := range c {
		if slices.ContainsFunc(other, func(theirs string) bool { return strings.Trim(theirs, `"'`) == strings.Trim(word, `"'`) }) {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(c)+len(other))
}

var subcommand = pattern(`^[a-z][a-z:_-]*$`)

// head returns the program and subcommands of a line's first real command, such as "git push".
func head(line string) string {
	for _, c := range commands(line) {
		if c[0] == "cd" || c[0] == "export" || strings.Contains(c[0], "=") {
			continue
		}
		n := 1
		for n < min(len(c), 3) && subcommand().MatchString(c[n]) {
			n++
		}
		return c[:n].String()
	}
	return ""
}

// remedy returns the call that failed, and the one that then worked in its place, if any did.
func remedy(step domain.Step, message string, later []domain.Step) (failed, worked string) {
	if kindOfTool(step.Tool) != shell {
		return inert.Line(step.Tool+" "+step.Input, 80), otherWay(step, later)
	}
	line := commands(step.Input)
	if len(line) == 0 {
		return "", ""
	}
	culprit := blame(line, message)
	var between []command
	for _, next := range later {
		if next.OK && kindOfTool(next.Tool) == editor {
			break // After an edit, success says nothing about the call.
		}
		if kindOfTool(next.Tool) != shell {
			continue
		}
		for _, c := range commands(next.Input) {
			switch {
			case !next.OK && slices.Equal(c, culprit) && !strings.Contains(next.Output, message):
				return culprit.String(), "" // It got past this error unchanged.
			case !next.OK:
			case slices.Equal(c, culprit):
				return culprit.String(), prerequisite(between, step.Output, culprit)
			case slices.ContainsFunc(line, func(old command) bool { return slices.Equal(old, c) }):
			case replaces(c, culprit):
				return culprit.against(c), c.against(culprit)
			default:
				between = append(between, c)
			}
		}
	}
	return culprit.String(), ""
}

// lookingAround is what an agent runs to understand a failure, which is not its cure.
var lookingAround = []string{"ls", "cd", "pwd", "which", "echo", "find", "cat", "head", "tail", "grep", "rg", "type", "command", "true"}

// replaces reports whether c is another try at what old was meant to do.
func replaces(c, old command) bool {
	if (c[0] != old[0] && slices.Contains(lookingAround, c[0])) || slices.Contains(c, "--help") || slices.Contains(c, "--version") {
		return false
	}
	if c[0] == old[0] && len(c) > 1 && len(old) > 1 && c[1] != old[1] && subcommand().MatchString(c[1]) && subcommand().MatchString(old[1]) {
		return c[1:].overlap(old[1:]) >= 0.5 // git status is no retry of git push.
	}
	return c.overlap(old) >= 0.4 || (len(old) == 1 && strings.HasPrefix(c[0], old[0]))
}

// blame picks the command in a line that a message is about: the one with most of its words, else the last that does real work.
func blame(line []command, message string) command {
	named := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" :'\"`,", r) })
	best, most := line[0], 0
	for _, c := range line {
		score := 0
		if !slices.Contains(lookingAround, c[0]) {
			score++
		}
		for _, word := range c {
			if slices.Contains(named, word) {
				score += 2
			}
		}
		if score > most {
			best, most = c, score
		}
	}
	return best
}

// prerequisite finds what made the same command work: one that its output asked for, or the only one run meanwhile.
func prerequisite(between []command, output string, retried command) string {
	between = slices.DeleteFunc(between, func(c command) bool { return slices.Contains(lookingAround, c[0]) })
	for _, c := range between {
		if len(between) == 1 || strings.Contains(output, c.String()) {
			return c.String() + " && " + retried.String()
		}
	}
	return ""
}

// otherWay finds how the job of a tool that takes a name, such as a skill's, was done in the end.
func otherWay(step domain.Step, later []domain.Step) string {
	for _, next := range later {
		switch {
		case !next.OK:
		case next.Tool == step.Tool && next.Input != step.Input:
			return inert.Line(next.Tool+" "+next.Input, 80)
		case kindOfTool(next.Tool) == shell:
			for _, c := range commands(next.Input) {
				if i := slices.Index(c, step.Input); i >= 0 {
					return c[:i+1].String()
				}
			}
		}
	}
	return ""
}
