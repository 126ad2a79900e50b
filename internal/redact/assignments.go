package redact

import (
	"regexp"
	"strings"
	"sync"
)

// assignment is a value given to a name that suggests a secret: in a shell, a
// config file, JSON, a URL, a flag or a sentence.
type assignment struct {
	name, operator, value string
	quoted                bool
}

type assignmentPatterns struct {
	operator, secretName, strongName, identifier, code *regexp.Regexp
}

var patterns = sync.OnceValue(func() assignmentPatterns {
	return assignmentPatterns{
		operator:   regexp.MustCompile(`^(?:(?:\\?["']\]?|\*\*|` + "`" + `)?[ \t]*(?::=|=>|=|:)(?:\*\* )?[ \t]*| is:? | )`),
		secretName: regexp.MustCompile(`(?i)(?:secret|token|pass(?:word|wd|phrase)|[_-](?:pass|pwd|pat)|credentials?|key|key_base)(?:_?\d+|_(?:prod|dev|test|live|staging|value))?$`),
		strongName: regexp.MustCompile(`(?i:secret|pass|pwd|(?:api|access|private|account|signing|encryption|master)[_-]?key|(?:api|auth|access|refresh)[_-]?token)|TOKEN`),
		identifier: regexp.MustCompile(`^(?i:[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{7,12}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$`),
		code:       regexp.MustCompile(`^[&*]?[A-Za-z_]\w*(?:(?:\.[A-Za-z_]\w{0,24})+!?$|[\w.]*[(\[{<])`),
	}
})

func assignmentRule() rule {
	keywords := []string{"Key", "KEY", "_key", "-key", "apikey", "_PAT", "_PWD", "_pwd"}
	for _, word := range []string{"secret", "token", "pass", "credential"} {
		keywords = append(keywords, word, strings.ToUpper(word), strings.ToUpper(word[:1])+word[1:])
	}
	return rule{keywords, findAssignment}
}

func findAssignment(text string, at int) (secret, bool) {
	const longestName, longestOperator, longestJudged = 64, 24, 200
	start, end := at, at
	for start > max(0, at-longestName) && isNamePart(text[start-1]) {
		start--
	}
	for end < min(len(text), at+longestName) && isNamePart(text[end]) {
		end++
	}
	a := assignment{name: text[start:end], operator: patterns().operator.FindString(text[end:min(len(text), end+longestOperator)])}
	if a.operator == "" || (a.operator == " " && !strings.HasPrefix(a.name, "--")) || !patterns().secretName.MatchString(a.name) {
		return secret{}, false
	}
	from, value, quoted := valueAt(text, end+len(a.operator))
	// A value's start tells enough, and text made of nothing but names would be slow to judge whole.
	if a.value, a.quoted = value[:min(len(value), longestJudged)], quoted; !a.isSecret() {
		return secret{}, false
	}
	kind := "env-secret"
	if len(a.value) == awsSecretLength && strings.Contains(strings.ToLower(a.name), "access") && strings.Contains(strings.ToLower(a.name), "secret") {
		kind = "aws-secret"
	}
	return secret{from, from + len(value), kind}, true
}

// valueAt returns the quoted string or the word at text[from], and where it starts.
func valueAt(text string, from int) (start int, value string, quoted bool) {
	const longest = 4096
	rest := text[from:min(len(text), from+longest)]
	for _, quote := range []string{`"`, `'`, `\"`, "`"} {
		if inner, ok := strings.CutPrefix(rest, quote); ok {
			inner, _, _ = strings.Cut(inner, "\n")
			if value, _, closed := strings.Cut(inner, quote); closed {
				return from + len(quote), value, true
			}
			from, rest = from+len(quote), inner
			break
		}
	}
	if end := strings.IndexAny(rest, " \t\r\n\"'`\\"); end >= 0 {
		rest = rest[:end]
	}
	if end := strings.IndexAny(rest, "&;"); end >= 0 && strings.Contains(rest[end:], "=") {
		rest = rest[:end] // The next parameter of a URL or a connection string.
	}
	return from, strings.TrimRight(rest, ".,;:)}"), false
}

func (a assignment) isSecret() bool {
	p := patterns()
	if len(a.value) < 4 || isPlaceholder(a.value) || (!a.quoted && p.code.MatchString(a.value)) {
		return false
	}
	spaced := strings.Contains(a.value, " ")
	switch {
	case !p.strongName.MatchString(a.name):
		return len(a.value) >= 16 && !spaced && looksRandom(a.value) && !p.identifier.MatchString(a.value)
	case a.operator == "=" && (a.name == strings.ToUpper(a.name) || strings.Contains(a.name, "pass")):
		return true
	case a.quoted && a.operator != " is ":
		return len(a.value) >= 6 && (!spaced || strings.Contains(strings.ToLower(a.name), "pass"))
	}
	return len(a.value) >= 6 && !spaced && looksRandom(a.value)
}

// looksRandom tells a secret from a word or a name in code.
func looksRandom(value string) bool {
	digits := count(value, '0', '9')
	return (digits > 0 && digits < len(value)) || changesOfCase(value)*5 > len(value)*2 || len(value) >= 32
}

// isPlaceholder reports whether a value only stands for a secret, or says where one is.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	for _, prefix := range []string{"${", "$(", "<", "{", "[", "(", "%s", "=", "/", "./", "~/", "...", "…", "your", "http://", "https://"} {
		if strings.HasPrefix(lower, prefix) && (prefix != "/" || !looksRandom(value) || strings.Count(value, "/") > 2) {
			return true
		}
	}
	switch strings.Trim(lower, "x*.") {
	case "", "true", "false", "null", "none", "undefined", "string", "redacted":
		return true
	}
	return value[0] == '$' && (value == strings.ToUpper(value) || !looksRandom(value))
}

func isNamePart(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' }
