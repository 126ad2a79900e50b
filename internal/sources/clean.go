package sources

import (
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/redact"
)

// How much of a step is kept, in bytes.
const (
	maxInput  = 2000
	maxOutput = 1200
)

// Clean returns evidence fit to store: secrets redacted, then steps cut short.
// In that order, no half of a secret survives a cut.
func Clean(evidence domain.Evidence) domain.Evidence {
	evidence.Turns, evidence.Signals, evidence.Usage = slices.Clone(evidence.Turns), slices.Clone(evidence.Signals), slices.Clone(evidence.Usage)
	for i := range evidence.Turns {
		cleanTurn(&evidence.Turns[i])
	}
	for i := range evidence.Signals {
		signal := &evidence.Signals[i]
		signal.Meaning = cut(scrub(signal.Meaning), maxOutput)
	}
	for i := range evidence.Usage {
		usage := &evidence.Usage[i]
		usage.Item, usage.Text = scrub(usage.Item), scrub(usage.Text)
	}
	return evidence
}

func cleanTurn(turn *domain.Turn) {
	commentary, answer := turn.Reply[:min(turn.AnswerAt, len(turn.Reply))], turn.Reply[min(turn.AnswerAt, len(turn.Reply)):]
	commentary = scrub(commentary)
	turn.Prompt, turn.Job = scrub(turn.Prompt), scrub(turn.Job)
	turn.Reply, turn.AnswerAt = commentary+scrub(answer), len(commentary)
	turn.Steps = slices.Clone(turn.Steps)
	for i := range turn.Steps {
		step := &turn.Steps[i]
		step.Input = cut(scrub(step.Input), maxInput)
		if step.OK {
			step.Output = ""
		}
		step.Output = excerpt(scrub(step.Output))
	}
}

// scrub first drops what the store would, since that could join the halves of a secret.
func scrub(text string) string {
	if text == "" {
		return ""
	}
	return redact.Text(domain.Storable(text))
}

// cut keeps the start and the end of a long text. A command's end often says what its start was for.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const gap = " … "
	tail := limit / 4
	return strings.ToValidUTF8(text[:limit-tail-len(gap)]+gap+text[len(text)-tail:], "")
}

// excerpt shortens a failed step's output to its first lines, the lines that tell of an error, and its last lines.
func excerpt(output string) string {
	if output = strings.TrimSpace(output); len(output) <= maxOutput {
		return output
	}
	const longestLine, ends = 240, 3
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	kept, room := map[int]string{}, maxOutput
	keep := func(i int) {
		if i < 0 || i >= len(lines) || kept[i] != "" {
			return
		}
		if line := cut(lines[i], longestLine); len(line) < room {
			kept[i], room = line, room-len(line)-1
		}
	}
	keep(0)
	keep(1)
	keep(len(lines) - 1)
	for i := 0; i < len(lines) && room > maxOutput/6; i++ {
		if tellsOfError(lines[i]) {
			keep(i)
		}
	}
	for i := 1; i <= ends; i++ {
		keep(i)
		keep(len(lines) - 1 - i)
	}
	var out []string
	for i := range lines {
		if line, ok := kept[i]; ok {
			out = append(out, line)
		}
	}
	return strings.Join(out, "\n")
}

var errorWords = []string{"error", "fail", "fatal", "panic", "not found", "no such", "denied", "cannot", "can't", "could not",
	"unable", "unknown", "unrecognized", "invalid", "undefined", "exception", "missing", "refused", "timed out"}

func tellsOfError(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc(errorWords, func(word string) bool { return strings.Contains(line, word) })
}
