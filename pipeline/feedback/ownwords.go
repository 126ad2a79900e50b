package feedback

import (
	"slices"
	"strings"
	"unicode"
)

// readLimit is how many bytes of a person's own words are read. Feedback comes
// early; what runs on past this is a brief or a paste.
const readLimit = 2000

// harnessOpenings begin the messages that a harness sends in the person's name.
var harnessOpenings = []string{
	"This session is being continued", "Caveat: The messages below", "Base directory for this skill", "Stop hook feedback",
	"Implement the following plan", "The user doesn't want to", "# AGENTS.md instructions", "[yui] ", "[debrief: ",
}

// ownWords drops the lines that a person did not compose: code, quotations, logs and a harness's text.
func ownWords(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if hasAnyPrefix(prompt, harnessOpenings) {
		return ""
	}
	var own strings.Builder
	closer := ""
	for line := range strings.Lines(prompt) {
		if line, closer = outsideBlocks(line, closer); isPasted(line) {
			line = "\n"
		}
		if room := readLimit - own.Len(); len(line) >= room {
			own.WriteString(strings.ToValidUTF8(line[:room], ""))
			break
		}
		if line != "\n" || own.Len() > 0 && !strings.HasSuffix(own.String(), "\n") {
			own.WriteString(line)
		}
	}
	return strings.TrimSpace(own.String())
}

// outsideBlocks returns what a line has outside fences and tagged blocks, and what will close the block that it leaves open.
func outsideBlocks(line, closer string) (string, string) {
	var kept strings.Builder
	for {
		if closer != "" {
			_, after, closed := strings.Cut(line, closer)
			if !closed {
				return kept.String() + "\n", closer
			}
			line = after
		}
		var before string
		if before, line, closer = openBlock(line); closer == "" && kept.Len() == 0 {
			return before, ""
		}
		if kept.WriteString(before); closer == "" {
			return kept.String(), ""
		}
	}
}

// openBlock splits a line at a fence or at a harness's tag, such as <system-reminder>.
func openBlock(line string) (before, after, closer string) {
	trimmed := strings.TrimSpace(line)
	if end := strings.IndexAny(trimmed, "> "); end > 1 && trimmed[0] == '<' && !strings.ContainsFunc(trimmed[1:end], notInTagName) {
		if name := trimmed[1:end]; strings.ContainsAny(name, "-_") || trimmed == "<"+name+">" || strings.Contains(trimmed, "</"+name+">") {
			return "", trimmed[end:] + "\n", "</" + name + ">"
		}
	}
	if strings.HasPrefix(trimmed, "~~~") {
		return "", "\n", "~~~"
	}
	if before, after, fenced := strings.Cut(line, "```"); fenced {
		return before, after, "```"
	}
	return line, "", ""
}

func notInTagName(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '_' }

var pastedOpenings = []string{
	">", "$ ", "# ", "##", "//", "/*", "|", "{", "}", "[", "+", "@@", "---", "===", "⎿", "│", "❯", "➜", "✗", "×", "●", "⏺", "E  ",
	"Traceback", "File \"", "npm ", "panic:", "fatal:", "error:", "error[", "warning:", "hint:", "remote:", "Warning:", "Exception",
	"FAIL", "ERROR", "WARN", "INFO", "DEBUG", "FATAL",
}

// isPasted reports whether a line looks like a program's output or source.
func isPasted(line string) bool {
	trimmed := strings.TrimSpace(line)
	if trimmed == "" || strings.HasPrefix(line, "    ") || line[0] == '\t' || hasAnyPrefix(trimmed, pastedOpenings) {
		return true
	}
	first, _, _ := strings.Cut(trimmed, " ")
	hasDigit := strings.ContainsAny(first, "0123456789")
	isStamp := unicode.IsDigit(rune(first[0])) && len(first) >= 8 && strings.Trim(first, "0123456789-/:.,TZ+") == ""
	isPlace := hasDigit && strings.Count(first, ":") >= 2 && !strings.Contains(first, "://")
	return isStamp || isPlace || strings.HasSuffix(first, "Error:") || strings.HasSuffix(first, "Exception:") ||
		strings.HasSuffix(trimmed, "{") || strings.HasSuffix(trimmed, ");") || strings.Contains(trimmed, "level=")
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
