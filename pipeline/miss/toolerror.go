package miss

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/internal/words"
)

// In how many sessions an error must be seen before it counts. An agent that
// guesses at paths misses often, so only a path that it keeps expecting matters.
const (
	needsPlain   = 2
	needsUnclear = 3
	needsMissing = 5
)

// notThere ends the cause of a missing path.
const notThere = " is looked for, but is not there"

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// holding returns a test for any of the phrases, which are divided by | and in lower case.
func holding(list string) func(lower string) bool {
	phrases := sync.OnceValue(func() []string { return strings.Split(list, "|") })
	return func(lower string) bool {
		for _, phrase := range phrases() {
			if strings.Contains(lower, phrase) {
				return true
			}
		}
		return false
	}
}

var (
	misused = holding("command not found|is not recognized as|unrecognized |unrecognised |unknown flag|unknown option|" +
		"unknown command|unknown subcommand|unknown skill|unknown argument|unknown shorthand|unknown switch|unknown tool|no such tool|" +
		"unexpected argument|illegal option|invalid option|invalid choice|no such command|no such option|is not a git command|" +
		"missing script|script not found|no rule to make target|no module named|externally-managed|no matches found|" +
		"permission denied|operation not permitted|connection refused|econnrefused|cannot connect to|could not connect to|" +
		"address already in use|eaddrinuse|not logged in|is not installed|is not set|must be set|ignored by one of your")
	// harness is the agent's own program keeping order, which no note can improve.
	harness = holding("sibling tool call|has not been read|modified since read|unexpectedly modified|string to replace|" +
		"inputvalidationerror|request interrupted|doesn't want to|permission to use|requested permissions|requires approval|" +
		"exceeds maximum allowed|posix_spawn|apply_patch|timed out|aborted by user|rejected by user|cancelled|canceled")
	missing  = holding("no such file|file does not exist|path does not exist|directory does not exist|file not found|directory not found|cannot find the path|enoent")
	conflict = holding("conflict|could not apply|[rejected]|would be overwritten|nothing to commit")
	errorish = holding("error|fatal|fail|cannot|can't|could not|couldn't|unable to|denied|not found|invalid|unauthorized|forbidden|" +
		"refused|required|not allowed|out of date|needed|does not exist")

	// checking is a command whose failures are the normal course of work.
	checking = pattern(`(?i)(\b|_)(tests?|specs?|lint|check|checks|typecheck|build|compile|vet|fmt|format|verify|clippy|pytest|unittest|` +
		`jest|vitest|mocha|rspec|phpunit|ctest|tox|tsc|mypy|pyright|ruff|flake8|pylint|eslint|biome|prettier|rubocop|gcc|javac|rustc|diff)(\b|_)`)
	// tidying is the usual answer to a check that fails.
	tidying = pattern(`\b(fix|write|fmt|format|update|u)\b`)
	// finding is a line about the code: a place in a source file, or a test's verdict.
	finding = pattern(`(?m)\w\.[a-zA-Z]{1,5}(:\d+|\(\d+,\d+\))|^\W*(FAIL|FAILED|Failures?:|not ok)\s+\S+[./:]|--- FAIL|(?i:assert|(tests?|lint|checks?|build) failed|\d+ (tests? )?(fail|passed|problems?|errors?\b))`)
	// preamble is what a harness or a shell puts before the message.
	preamble = pattern(`(?i)^(?:(?:exit code|exit status|process exited with code|wall time|chunk id|original token count)\b[:\s]*[\w.-]*(?: seconds)?[.:]?|output:|` +
		`</?tool_use_error>|\(eval\):(?:\d+:)?|(?:\S*/)?(?:ba|z|da)?sh:(?: ?(?:line )?\d+:)?|error:|fatal:|npm (?:err!|error)|\s)+`)
	varying  = pattern(`(?:^|[\s'"(])[~.]?/[^\s'":]*/|\b[0-9a-f]{7,}\b|\b\d+\b`)
	pathLike = pattern(`[\w.~@-]*[/.][\w./@-]*\w`)
)

// misuse says that the call was wrong for this machine or project, whatever the code is like.
func misuse(lower string) bool { return misused(lower) || strings.HasSuffix(lower, ": not found") }

// toolError says what is to be learned from a failed step, if anything. later is the steps after it.
func toolError(step domain.Step, later []domain.Step) (m domain.Miss, ok bool) {
	lower, kind := strings.ToLower(step.Output), kindOfTool(step.Tool)
	if harness(lower) || (ranChecks(lower) && finding().MatchString(step.Output)) {
		return m, false
	}
	lines := messageLines(step.Output)
	switch m.Cause = firstLine(lines, misuse); {
	case m.Cause != "" && kind != editor:
		m.Needs, m.Clear = needsPlain, mentions(m.Cause, step.Input)
		m.Request, m.Worked = remedy(step, m.Cause, later)
	case len(lines) == 0 || conflict(lower) || finding().MatchString(step.Output):
		return m, false
	case kind == editor || kind == reader:
		return missingPath(step, firstLine(lines, missing), later)
	default:
		m = unfamiliar(step, lines, later)
		if missing(lower) && m.Worked == "" {
			return missingPath(step, firstLine(lines, missing), later)
		}
	}
	m.Cause = inert.Line(m.Cause, 140)
	m.Signature = signature(m, step, kind)
	return m, m.Cause != ""
}

// unfamiliar judges an error that is in no list by what the agent did next, so
// any language will do. Its Cause is empty if it is the normal course of work.
func unfamiliar(step domain.Step, lines []string, later []domain.Step) domain.Miss {
	const brief = 3
	m := domain.Miss{Cause: cmp.Or(firstLine(lines, missing), firstLine(lines, errorish)), Needs: needsUnclear}
	if m.Request, m.Worked = remedy(step, cmp.Or(m.Cause, lines[0]), later); isLookingAround(m.Request) {
		m.Worked = ""
	}
	if m.Worked != "" && len(lines) <= brief {
		m.Cause, m.Needs = cmp.Or(m.Cause, lines[0]), needsPlain
	}
	isCheck := kindOfTool(step.Tool) == shell && checking().MatchString(step.Input)
	if isCheck && (m.Worked == "" || tidying().MatchString(m.Worked) || (len(lines) > brief && !missing(strings.ToLower(m.Cause)))) {
		return domain.Miss{}
	}
	return m
}

// mentions reports whether a message names a part of the call.
func mentions(message, call string) bool {
	parts := words.Split(call)
	return slices.ContainsFunc(words.Split(message), func(word string) bool { return slices.Contains(parts, word) })
}

// ranChecks reports whether tests got as far as running, so that what they print is theirs.
var ranChecks = holding("--- fail|assert|passed|(fail)|test result|tests:|issues:")

// signature is the message without what varies. A vague message is one error only for one program.
func signature(m domain.Miss, step domain.Step, kind toolKind) string {
	message := strings.ToLower(varying().ReplaceAllString(m.Cause, "#"))
	switch name, found := strings.CutPrefix(message, "command not found: "); {
	case found:
		message = name + ": command not found"
	case misuse(message):
		message = strings.Replace(message, ": not found", ": command not found", 1)
	case kind == shell:
		message += head(m.Request)
	default:
		message += step.Tool
	}
	return domain.Digest(message)
}

func missingPath(step domain.Step, line string, later []domain.Step) (m domain.Miss, ok bool) {
	if line == "" {
		return m, false
	}
	name := step.Input
	if named := pathLike().FindAllString(line, -1); kindOfTool(step.Tool) != reader || strings.Contains(line, "/") {
		if len(named) == 0 {
			return m, false
		}
		name = named[len(named)-1]
	}
	folders := strings.Split(strings.Trim(strings.ReplaceAll(name, `\`, "/"), "/"), "/")
	name = folders[len(folders)-1]
	m = domain.Miss{Cause: inert.Line(name, 80) + notThere, Signature: domain.Digest("missing", name), Needs: needsMissing,
		Request: inert.Line(strings.Join(folders[max(0, len(folders)-4):], "/"), 100)}
	stem := func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
	for _, next := range later {
		if found := baseName(next.Input); next.OK && next.Tool == step.Tool && kindOfTool(step.Tool) == reader && found != name && stem(found) == stem(name) {
			m.Worked = inert.Line(found, 80)
			break
		}
	}
	return m, true
}

func baseName(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }

// messageLines returns the lines of an output that could be a message, without their preambles.
func messageLines(output string) (lines []string) {
	for line := range strings.Lines(output) {
		line = strings.TrimSuffix(strings.TrimSpace(line), "</tool_use_error>")
		if line = line[len(preamble().FindString(line)):]; strings.ContainsFunc(line, unicode.IsLetter) && !strings.HasPrefix(line, "$ ") {
			lines = append(lines, line)
		}
	}
	return lines
}

func firstLine(lines []string, says func(lower string) bool) string {
	for _, line := range lines {
		if says(strings.ToLower(line)) && !finding().MatchString(line) {
			return line
		}
	}
	return ""
}
