package feedback

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/prompts"
)

// answer is what the model says of one correction.
type answer struct {
	Lasting bool   `json:"lasting" jsonschema_description:"True for feedback meant for the future; false for a one-time fix, or no feedback at all."`
	Tier    int    `json:"tier" jsonschema:"enum=1,enum=2"`
	Unsure  bool   `json:"unsure" jsonschema_description:"The tier was in doubt."`
	Line    string `json:"line" jsonschema_description:"One instruction that is legible alone in six months. Empty unless lasting."`
	JobOnly bool   `json:"job_only" jsonschema_description:"It applies only to the scheduled job that is named."`
}

func (a answer) problems() []string {
	if n := utf8.RuneCountInString(strings.TrimSpace(a.Line)); a.Lasting && (n == 0 || n > LongestLine) {
		return []string{fmt.Sprintf("lasting feedback needs a line of 1 to %d characters", LongestLine)}
	}
	return nil
}

// ByModel is stage B with a model, which is called name.
func ByModel(ctx context.Context, model domain.Model, name, prompt string, about domain.Referent) (domain.Judgement, error) {
	about.Text = prompts.Clip(about.Text, readLimit)
	a, err := prompts.Ask(ctx, model, domain.Request{
		Purpose: "feedback", MaxTokens: 400, System: prompts.Render("feedback_system", LongestLine),
		Prompt: prompts.Render("feedback", struct {
			Said  string
			About domain.Referent
		}{ownWords(prompt), about}),
	}, answer.problems)
	j := domain.Judgement{Kind: domain.KindPreference, Model: name}
	if err != nil || !a.Lasting {
		return j, err
	}
	j.Lasting, j.Unsure, j.Line = true, a.Unsure, Tidy(a.Line)
	if a.Tier == 2 && !a.Unsure {
		j.Kind = domain.KindRule
	}
	if a.JobOnly {
		j.Job = about.Job
	}
	return j, nil
}
