package prompts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/schemas"
)

// Label names a session's turn in a prompt: its id if that is short and plain, and else its place.
func Label(turn domain.Turn, index int) string {
	const longest = 32
	if len(turn.ID) <= longest && !strings.ContainsFunc(turn.ID, func(r rune) bool { return r <= ' ' || r > 'z' || r == '`' }) {
		return turn.ID
	}
	return "T" + strconv.Itoa(index+1)
}

// view is a turn that is ready to be written at any length.
type view struct {
	turn  *domain.Turn
	index int
	// answersMiss marks the turn after a wrong one, where people say what they wanted.
	answersMiss            bool
	heading, steps, errors string
}

func newView(turns []domain.Turn, index int) view {
	turn := &turns[index]
	v := view{turn: turn, index: index, heading: "\n## " + Label(*turn, index) + reactions(turn.Marks) + "\n"}
	if index > 0 {
		v.answersMiss = turns[index-1].Corrected || turns[index-1].Marks.Has(schemas.Failure)
	}
	var steps, errors strings.Builder
	for _, step := range turn.Steps {
		line := stepLine(step)
		steps.WriteString(line)
		if !step.OK {
			errors.WriteString(line)
		}
	}
	v.steps, v.errors = steps.String(), errors.String()
	return v
}

func reactions(marks domain.Marks) string {
	const mostNamed = 5
	var signals []schemas.Signal
	var out strings.Builder
	for _, mark := range marks {
		if slices.Contains(signals, mark.Signal) {
			continue
		}
		signals = append(signals, mark.Signal)
		people := marks.By(mark.Signal)
		fmt.Fprintf(&out, " · %s %s by %s", mark.Emoji, mark.Signal, Line(strings.Join(people[:min(len(people), mostNamed)], ", ")))
		if len(people) > mostNamed {
			fmt.Fprintf(&out, " and %d more", len(people)-mostNamed)
		}
		if mark.Meaning != "" {
			fmt.Fprintf(&out, ", meaning %s", Line(mark.Meaning))
		}
	}
	if marks.Has(schemas.Success) && marks.Has(schemas.Failure) {
		fmt.Fprintf(&out, " · verdict: %s", marks.Verdict())
	}
	return out.String()
}

func stepLine(step domain.Step) string {
	call := step.Tool + " " + inert.Line(Clip(step.Input, 240), 0)
	switch {
	case step.Refused:
		return "refused: " + call + "\n"
	case !step.OK:
		return "failed: " + call + " → " + inert.Line(Clip(step.Output, 300), 0) + "\n"
	}
	return "ok: " + call + "\n"
}

func inferred(turn *domain.Turn) (hints []string) {
	if turn.Corrected {
		hints = append(hints, "the person corrected it afterwards")
	}
	if turn.Interrupted {
		hints = append(hints, "the person interrupted it")
	}
	if slices.ContainsFunc(turn.Steps, func(step domain.Step) bool { return step.Refused }) {
		hints = append(hints, "the person refused a tool call")
	}
	return hints
}

// render writes the turn with at most limit bytes of each text, or more if it is marked.
func (v view) render(limit int) string {
	turn := v.turn
	if limit == 0 || turn.Blanked || turn.Marks.Has(schemas.Outdated) {
		return v.heading
	}
	if len(turn.Marks) > 0 {
		limit *= markedShare
	}
	var out strings.Builder
	out.WriteString(v.heading)
	if turn.At != 0 {
		out.WriteString("At " + turn.At.Std().Format(time.RFC3339) + "\n")
	}
	if hints := inferred(turn); len(hints) > 0 {
		out.WriteString("Inferred: " + strings.Join(hints, "; ") + "\n")
	}
	section := func(title, text string) {
		if text = Clip(text, limit); text != "" {
			out.WriteString(title + ":\n" + Data(text) + "\n")
		}
	}
	if turn.Scripted {
		section("Sent on, but written by the agent", turn.Prompt)
	} else {
		section("Typed by "+Line(turn.User), turn.Prompt)
	}
	if len(v.steps) > limit && v.errors != "" {
		section("The tool steps that failed", v.errors)
	} else {
		section("Tool steps", v.steps)
	}
	if len(turn.Reply) > limit {
		section("The agent's reply", turn.Answer())
	} else {
		section("The agent's reply", turn.Reply)
	}
	return out.String()
}
