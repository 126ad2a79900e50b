package skill

import (
	"context"
	"errors"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/prompts"
)

// mostReplayed bounds the cost: each case takes four calls.
const mostReplayed = 3

type attempt struct {
	Reply string `json:"reply" jsonschema_description:"The steps that you would take, then your answer."`
}

type judgement struct {
	Closer string `json:"closer" jsonschema:"enum=A,enum=B,enum=tie"`
}

func notReplayed(why string) domain.Check {
	return domain.Check{Name: "replay", Outcome: domain.CheckSkipped, Detail: "not replayed: " + why}
}

// replay fails a skill that makes more answers worse than better.
func replay(ctx context.Context, model domain.Model, text string, cases []domain.Turn) (domain.Check, error) {
	cases = last(cases, mostReplayed)
	better, worse := 0, 0
	for _, turn := range cases {
		lead, err := replayOne(ctx, model, text, turn)
		switch {
		case errors.Is(err, prompts.ErrInvalid):
			return notReplayed("the model gave no valid answer"), nil
		case err != nil:
			return domain.Check{}, err
		case lead > 0:
			better++
		case lead < 0:
			worse++
		}
	}
	outcome := passed
	if worse > better {
		outcome = failed
	}
	return outcome("replay", "of %d held-out requests, %d went better with the skill and %d worse", len(cases), better, worse), nil
}

// replayOne returns the votes for the answer with the skill, less those against.
// The judge sees both orders, so a liking for one position cancels out.
func replayOne(ctx context.Context, model domain.Model, text string, turn domain.Turn) (lead int, err error) {
	var replies [2]string
	for i, loaded := range []string{text, ""} {
		prompt := prompts.Render("skill_replay", struct{ Skill, Request string }{loaded, request(turn)})
		answer, err := prompts.Ask[attempt](ctx, model, domain.Request{Purpose: "skill_replay", Prompt: prompt, MaxTokens: 800}, nil)
		if err != nil {
			return 0, err
		}
		replies[i] = answer.Reply
	}
	for first, withSkill := range []string{"A", "B"} {
		prompt := prompts.Render("skill_judge", struct {
			Request, Reply, A, B string
			Steps                []string
		}{request(turn), expected(turn), replies[first], replies[1-first], keysOf(turn)})
		answer, err := prompts.Ask[judgement](ctx, model, domain.Request{Purpose: "skill_judge", Prompt: prompt, MaxTokens: 100}, nil)
		switch {
		case err != nil:
			return 0, err
		case answer.Closer == withSkill:
			lead++
		case answer.Closer != "tie":
			lead--
		}
	}
	return lead, nil
}
