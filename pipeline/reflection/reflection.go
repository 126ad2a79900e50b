// Package reflection turns one session into a validated reflection, with a
// model or without. It is not a public API.
package reflection

import (
	"context"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/prompts"
	"github.com/debrief-dev/debrief/schemas"
)

// Budget bounds one request, in tokens.
type Budget struct {
	Prompt, Answer int
}

// Request returns what a model is first sent about a session.
func Request(c domain.Conversation, budget Budget) domain.Request {
	return prompts.Prepare[schemas.Reflection](request(c, budget))
}

func request(c domain.Conversation, budget Budget) domain.Request {
	var page struct {
		Total, Omitted int
		Counts         domain.Counts
		Turns          string
		Verified       bool
	}
	page.Total, page.Omitted = len(c.Turns), len(c.Turns)
	page.Verified = slices.ContainsFunc(c.Turns, domain.Turn.Verified)
	for i := range c.Turns {
		page.Counts.Add(c.Turns[i].Marks)
	}
	r := domain.Request{Purpose: "reflection", Session: c.ID, MaxTokens: budget.Answer, Schema: narrowSchema(c.Turns, false),
		System: prompts.Render("reflection_system", ""), Prompt: prompts.Render("reflection", page)}
	frame := prompts.Prepare[schemas.Reflection](r)
	page.Turns, page.Omitted = prompts.Fit(c.Turns, max(0, budget.Prompt*prompts.BytesPerToken-len(frame.System)-len(frame.Prompt)))
	r.Prompt = prompts.Render("reflection", page)
	return r
}

// Reflect asks a model about a session. The caller fills in Model and At.
func Reflect(ctx context.Context, model domain.Model, c domain.Conversation, budget Budget) (domain.Reflection, error) {
	evidence := newEvidence(c.Turns)
	answer, err := prompts.Ask(ctx, &tightening{Model: model, turns: c.Turns}, request(c, budget), evidence.check)
	if err != nil {
		return domain.Reflection{}, err
	}
	return record(c, evidence.tidy(answer), prompts.Version("reflection_system", "reflection", "answer")), nil
}

// Readable reports whether a session has any text left to reflect on.
func Readable(c domain.Conversation) bool {
	return slices.ContainsFunc(c.Turns, func(turn domain.Turn) bool { return !unreadable(turn) })
}

func record(c domain.Conversation, answer schemas.Reflection, version string) domain.Reflection {
	r := domain.Reflection{Reflection: answer, PromptVersion: version, Verdicts: map[string]domain.Verdict{}}
	for i := range c.Turns {
		if verdict := c.Turns[i].Marks.Verdict(); verdict != domain.Unmarked {
			r.Verdicts[c.Turns[i].ID] = verdict
		}
	}
	if c.Reflection != nil {
		keepBlanked(c, &r.Reflection)
	}
	return r
}

// keepBlanked carries over the claims whose turns can no longer be read,
// because retention retracts nothing.
func keepBlanked(c domain.Conversation, into *schemas.Reflection) {
	lost := func(claim schemas.Claim) bool {
		cited := c.Cited(claim)
		return len(cited) > 0 && !slices.ContainsFunc(cited, func(turn domain.Turn) bool { return !turn.Blanked })
	}
	earlier := claimLists(&c.Reflection.Reflection)
	for i, list := range claimLists(into) {
		for _, claim := range *earlier[i].claims {
			if lost(claim) {
				*list.claims = append(*list.claims, claim)
			}
		}
	}
	for _, update := range c.Reflection.UserModelUpdates {
		if lost(update.Claim) {
			into.UserModelUpdates = append(into.UserModelUpdates, update)
		}
	}
}

type claimList struct {
	name   string
	claims *[]schemas.Claim
}

func claimLists(r *schemas.Reflection) []claimList {
	return []claimList{{"what_worked", &r.WhatWorked}, {"what_didnt", &r.WhatDidnt},
		{"memory_notes", &r.MemoryNotes}, {"persona_observations", &r.PersonaObservations}}
}
