// Package agents edits the files through which Claude Code and Codex are
// configured, in ways that can be undone exactly. It is not a public API.
package agents

import "strings"

// Section is a marked run of lines in a file that belongs to the user.
type Section struct {
	Begin, End string
}

// MarkdownSection is marked by comments, which agents do not load.
func MarkdownSection(name string) Section {
	return Section{"<!-- debrief init: " + name + " -->", "<!-- end of debrief init: " + name + " -->"}
}

// HashSection is marked by # comments, for TOML and crontabs.
func HashSection(name string) Section {
	return Section{"# debrief init: " + name, "# end of debrief init: " + name}
}

// Set returns text with the section holding lines. With no lines, it returns text without the section.
func (s Section) Set(text string, lines ...string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	before, rest, _ := strings.Cut(text, s.Begin+newline)
	_, after, found := strings.Cut(rest, s.End)
	if !found {
		before, after = text, ""
	}
	after = strings.TrimPrefix(after, newline)
	// The line break before the section is ours, unless the user's next lines now need it.
	spaced := after == "" || strings.HasSuffix(before, newline+newline)
	if found && spaced {
		before = strings.TrimSuffix(before, newline)
	}
	if len(lines) == 0 {
		return before + after
	}
	if before != "" && spaced {
		before += newline
	}
	return before + s.Begin + newline + strings.Join(lines, newline) + newline + s.End + newline + after
}
