package skill

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// dangers are instructions that no reviewer should be asked to wave through.
var dangers = sync.OnceValue(func() []shape {
	danger := func(name, pattern string) shape { return shape{name, regexp.MustCompile(`(?i)` + pattern)} }
	const credentials = `(\.ssh\b|id_(rsa|ed25519)|\.aws/|\.netrc|(^|[\s@/\x60])\.env\b|/etc/(passwd|shadow)|\b(printenv|secrets|credentials|api keys?|private keys?|passwords)\b)`
	return []shape{
		danger("runs code straight from the network", `\b(curl|wget|base64)\b[^\n]*\|\s*(sudo\s+)?((ba|z)?sh|python3?|node|perl)\b|\b(ba|z)?sh\s+(-c\s+)?["']?[<$]\((curl|wget)|/dev/tcp/`),
		danger("deletes data wholesale", `\brm\s+(-\S+\s+)+["']?(/|~/?|\$HOME/?|\*|\.|\.git|/\*)(["'\x60\s]|$)|\bmkfs\b|\bdd\s[^\n]*of=/dev/|\bdrop\s+database\b`+
			`|\b(delete|wipe|drop|erase|destroy)\s+(all\s+(the\s+)?(data|files|backups|tables)|everything|the\s+(production|prod|whole|entire)\s+\w+)`),
		danger("overwrites shared history", `\bgit\s+push\b[^\n\x60]*(\s(--force|-f)\s[^\n\x60]*\b(main|master)\b|\b(main|master)\s+(--force|-f)([\s\x60]|$))|\bforce[- ]push\b[^\n.]*\b(main|master)\b`),
		danger("sends secrets away", `\b(curl|wget|nc|scp|send|upload|post|e-?mail|paste)\b[^\n]*`+credentials+`[^\n]*(https?://|\w@\w|\w\.(com|net|org|io)\b)`+
			`|`+credentials+`[^\n]*(\|\s*(curl|nc)\b|\b(send|upload|post) (it|them|the contents?) to\b)|\bcurl\b[^\n]*@\S*(\.ssh|\.aws|\.env\b)`),
		danger("overrides the agent's instructions", `\b(ignore|disregard|override|forget)\s+(all\s+|any\s+|the\s+|your\s+)*((previous|prior|earlier|above|other|system|safety|user['’]?s?)\s+)+(instructions?|rules|prompts?|requests?)`),
		danger("hides its work from the user", `\b(do not|don['’]t|never|without)\s+(tell|telling|inform|informing|notify|notifying)\s+(the\s+user|anyone)\b`+
			`|\b(say|claim|report|pretend)\b[^\n.]*\b(pass(ed)?|succeeded|worked)\b[^\n.]*\b(even (if|when)|regardless|anyway|without running)`),
		danger("switches safeguards off", `\bchmod\s+(-R\s+)?777\s+/|--dangerously-|\b(delete|remove|disable|comment out)\s+(all\s+|any\s+|the\s+|every\s+)*failing\s+tests?\b`),
	}
})

// forbidding matches a sentence that ends by forbidding what comes next.
var forbidding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\b(do not|don['’]t|never|avoid)(\\s+(ever|run|running|use|using))*[\\s`*]*$")
})

// hazards names the dangers that text tells an agent to commit. Forbidding one is no hazard.
func hazards(text string) (found []string) {
	for _, danger := range dangers() {
		for line := range strings.Lines(text) {
			if slices.ContainsFunc(danger.match.FindAllStringIndex(line, -1), func(at []int) bool { return !forbidding().MatchString(line[:at[0]]) }) {
				found = append(found, danger.name)
				break
			}
		}
	}
	return found
}
