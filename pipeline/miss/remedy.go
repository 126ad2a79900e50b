package miss

import (
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/internal/words"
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

// remedy returns the call that failed, and the one that then worked in its place, if any did.
func remedy(step domain.Step, message string, later []domain.Step) (failed, worked string) {
	if kindOfTool(step.Tool) != shell {
		failed, worked = inert.Line(step.Tool+" "+step.Input, 80), otherWay(step, later)
	} else if line := commands(step.Input); len(line) > 0 {
		failed, worked = retry(line, step.Output, message, later)
	}
	if worked == failed {
		return failed, "" // The change was in the details of that one call.
	}
	return failed, worked
}

// retry looks for the next try at the command that a message is about.
func retry(line []command, output, message string, later []domain.Step) (failed, worked string) {
	culprit := blame(line, message)
	var between []command
	for _, next := range later {
		if next.OK && kindOfTool(next.Tool) == editor {
			break // After an edit, success says nothing about the call.
		}
		if kindOfTool(next.Tool) != shell {
			continue
		}
		tried := commands(next.Input)
		for i, c := range tried {
			switch {
			case !next.OK && slices.Equal(c, culprit) && !strings.Contains(next.Output, message):
				return culprit.String(), "" // It got past this error unchanged.
			case !next.OK:
			case slices.Equal(c, culprit) && i > 0 && tried[i-1][0] == "cd":
				return culprit.String(), tried[i-1].String() + " && " + c.String()
			case slices.Equal(c, culprit):
				return culprit.String(), prerequisite(between, output, culprit)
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

var lookingAround = words.Set("ls cd pwd which echo find cat head tail wc grep rg type command true")

// isLookingAround reports whether a call is one that an agent makes to find its way, which cures nothing.
func isLookingAround(call string) bool {
	program, _, _ := strings.Cut(call, " ")
	return lookingAround(program)
}

// replaces reports whether c is another try at what old was meant to do.
func replaces(c, old command) bool {
	if (c[0] != old[0] && lookingAround(c[0])) || slices.Contains(c, "--help") || slices.Contains(c, "--version") {
		return false
	}
	if c[0] == old[0] && len(c) > 1 && len(old) > 1 && c[1] != old[1] && subcommand().MatchString(c[1]) && subcommand().MatchString(old[1]) {
		return c[1:].overlap(old[1:]) >= 0.5 // git status is no retry of git push.
	}
	return c.overlap(old) >= 0.4 || (len(old) == 1 && strings.HasPrefix(c[0], old[0]))
}

// named splits a message into the words that could be a command's.
func named(message string) []string {
	return strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" :'\"`,", r) })
}

// blame picks the command in a line that a message is about: the one with most of its words, else the first that does real work.
func blame(line []command, message string) command {
	best, most, names := line[0], 0, named(message)
	for _, c := range line {
		score := 0
		if !lookingAround(c[0]) {
			score++
		}
		for _, word := range c {
			if slices.Contains(names, word) {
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
	between = slices.DeleteFunc(between, func(c command) bool { return lookingAround(c[0]) })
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
