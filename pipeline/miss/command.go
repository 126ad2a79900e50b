package miss

import (
	"path"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/inert"
)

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

// without returns the words that another command lacks.
func (c command) without(other command) command {
	return slices.DeleteFunc(slices.Clone(c), func(word string) bool { return slices.Contains(other, word) })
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
