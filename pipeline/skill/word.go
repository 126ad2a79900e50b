package skill

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/words"
	"github.com/debrief-dev/debrief/prompts"
)

// wording is a model's phrasing of a recipe, line for line.
type wording struct {
	Title       string   `json:"title"`
	Description string   `json:"description" jsonschema_description:"What the skill does, then a sentence that starts with: Use when"`
	Steps       []string `json:"steps" jsonschema_description:"One for each given step, in the same order."`
	Pitfalls    []string `json:"pitfalls" jsonschema_description:"One for each given pitfall, in the same order."`
}

// PromptVersion changes with the prompts that word and test a skill.
func PromptVersion() string { return prompts.Version("skill_word", "skill_replay", "skill_judge") }

// Word lets the named model phrase a recipe. It cannot add, drop or change a command.
func Word(ctx context.Context, model domain.Model, name string, r Recipe, turns []domain.Turn) (Recipe, error) {
	const mostRequests = 12
	requests := first(domain.Set(mapped(turns, request)), mostRequests)
	prompt := prompts.Render("skill_word", struct {
		Requests string
		Recipe
	}{strings.Join(requests, "\n"), r})
	answer, err := prompts.Ask(ctx, model, domain.Request{Purpose: "skill_word", Prompt: prompt}, func(answer wording) []string {
		return answer.problems(r, turns)
	})
	if err != nil {
		return r, err
	}
	r.Title, r.Description, r.Model = answer.Title, answer.Description, name
	r.Steps, r.Pitfalls = reworded(r.Steps, answer.Steps), reworded(r.Pitfalls, answer.Pitfalls)
	return r, nil
}

func reworded(lines []Line, texts []string) []Line {
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i].Text = texts[i]
	}
	return lines
}

func (w wording) problems(r Recipe, turns []domain.Turn) (problems []string) {
	if len(w.Steps) != len(r.Steps) || len(w.Pitfalls) != len(r.Pitfalls) {
		return []string{fmt.Sprintf("give exactly %d steps and %d pitfalls", len(r.Steps), len(r.Pitfalls))}
	}
	if strings.TrimSpace(w.Title) == "" || len(w.Title) > 80 || !strings.Contains(w.Description, "Use when") {
		problems = append(problems, `give a short title, and a description with a sentence that starts "Use when"`)
	}
	file := File{Name: r.Name, Description: w.Description}
	problems = append(problems, Failures([]domain.Check{checkTriggers(file, Trial{HeldOut: turns})})...)
	for i, text := range slices.Concat(w.Steps, w.Pitfalls) {
		for _, span := range codeSpans(slices.Concat(r.Steps, r.Pitfalls)[i].Text) {
			if !slices.Contains(codeSpans(text), span) {
				problems = append(problems, fmt.Sprintf("%q must keep `%s` exactly", text, span))
			}
		}
		if strings.TrimSpace(text) == "" || len(text) > 600 {
			problems = append(problems, "each step and pitfall is one or two sentences")
		}
	}
	all := strings.Join(slices.Concat([]string{w.Title, w.Description}, w.Steps, w.Pitfalls), "\n")
	return slices.Concat(problems, unfounded(all, r.Markdown()), borrowed(all, r.Markdown(), turns))
}

// borrowed lists the runs of words that text copies from a single session's requests, and that source does not hold.
func borrowed(text, source string, turns []domain.Turn) (problems []string) {
	typed := usage{}
	for _, turn := range turns {
		for _, run := range wordRuns(request(turn)) {
			typed.note(run, turn.ID)
		}
	}
	allowed := wordRuns(source)
	for _, run := range domain.Set(wordRuns(text)) {
		if countSessions(typed[run]) == 1 && !slices.Contains(allowed, run) {
			problems = append(problems, fmt.Sprintf("%q repeats one person's request; put it in general words", run))
		}
	}
	return first(problems, 3)
}

func wordRuns(text string) (runs []string) {
	const length = 7
	for split := words.Split(text); len(split) >= length; split = split[1:] {
		runs = append(runs, strings.Join(split[:length], " "))
	}
	return runs
}

// commandLike matches, in prose, an address, a flag, a path, or a program that is told to run.
var commandLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`https?://\S+|\B--?[a-z][\w-]*|(?:\B\.{0,2}|~)/[\w.-]+|\b[\w-]+\.(?:sh|py|js)\b` +
		`|\b(?:git|gh|npm|npx|pnpm|yarn|cargo|docker|kubectl|curl|wget|sudo|rm|pip|ssh) [\w./-]+|(?i:\brun) (?:make|go|just|python3?|bash|sh) [\w./-]+`)
})

// unfounded lists the commands in text that source does not hold.
func unfounded(text, source string) (problems []string) {
	prose := codeSpan().ReplaceAllString(text, "")
	for _, command := range slices.Concat(codeSpans(text), commandLike().FindAllString(prose, -1)) {
		if command = strings.TrimRight(command, ".,"); !strings.Contains(source, strings.TrimPrefix(strings.TrimPrefix(command, "Run "), "run ")) {
			problems = append(problems, fmt.Sprintf("%q is not in the evidence; leave it out", command))
		}
	}
	return problems
}
