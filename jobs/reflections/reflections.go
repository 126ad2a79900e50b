// Package reflections reflects on the sessions that are due. It is not a public API.
package reflections

import (
	"context"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/model"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/collect"
	"github.com/debrief-dev/debrief/pipeline/reflection"
)

// Result is what became of the due sessions.
type Result struct {
	Reflected int `json:"reflected"`
	Deferred  int `json:"deferred"`
	Failed    int `json:"failed"`
	// DeferredBy says why work waits.
	DeferredBy string `json:"deferred_by,omitempty"`
	// Parked lists every parked session, whenever it was parked.
	Parked []Parked `json:"parked"`
	// Extracted counts, in a run with a model, the sessions that were reflected earlier without one.
	Extracted int `json:"reflected_without_model,omitempty"`
	// Estimate is set in a dry run.
	Estimate *Estimate `json:"estimate,omitempty"`
}

// Parked is a session that is no longer tried.
type Parked struct {
	ID      string `json:"id"`
	Failure string `json:"failure"`
}

// Run reflects on each due session. Redo makes reflected and parked sessions due again.
func Run(ctx context.Context, w *jobs.Workspace, redo bool) (result Result, err error) {
	metered, err := w.Metered(w.Config.Model)
	if err == nil && redo {
		err = w.Store.ReopenReflections(ctx)
	}
	if err != nil {
		return result, err
	}
	sessions, err := w.Store.Unreflected(ctx)
	if err != nil {
		return result, err
	}
	if metered == nil {
		return extract(ctx, w, sessions)
	}
	queue, err := order(ctx, w, sessions)
	if err != nil {
		return result, err
	}
	var unfinished error
	if w.DryRun {
		result.Estimate, err = estimate(ctx, w, metered, queue.All())
	} else {
		night := night{w: w, total: len(queue.Marked) + len(queue.Unmarked)}
		err = night.run(ctx, queue)
		result, unfinished = night.result, night.unfinished()
	}
	if err != nil {
		return result, err
	}
	if sessions, err = w.Store.Unreflected(ctx); err != nil {
		return result, err
	}
	result.Parked = parked(w, sessions)
	if result.Extracted, err = w.Store.CountExtracted(ctx); err != nil {
		return result, err
	}
	return result, unfinished
}

func order(ctx context.Context, w *jobs.Workspace, sessions []domain.Session) (collect.Queue, error) {
	marked, err := w.Store.MarkedUnreflected(ctx)
	return collect.Due(sessions, marked, w.IdleSince()), err
}

func parked(w *jobs.Workspace, sessions []domain.Session) []Parked {
	list := []Parked{}
	for _, session := range sessions {
		if session.State(w.IdleSince()) == domain.Parked {
			list = append(list, Parked{session.ID, session.Failure})
		}
	}
	return list
}

// extract reflects without a model, many sessions in each transaction.
func extract(ctx context.Context, w *jobs.Workspace, sessions []domain.Session) (Result, error) {
	const pageSize = 200
	result := Result{Parked: parked(w, sessions)}
	if w.DryRun {
		result.Estimate = &Estimate{}
	}
	due := collect.Due(sessions, nil, w.IdleSince()).All()
	slices.Sort(due) // Neighbours in the store are cheaper to read and write.
	for page := range slices.Chunk(due, pageSize) {
		if err := extractPage(ctx, w, page); err != nil {
			return result, err
		}
		result.Reflected += len(page)
		w.Progress("reflecting", result.Reflected, len(due))
	}
	return result, nil
}

func extractPage(ctx context.Context, w *jobs.Workspace, sessions []string) error {
	return w.Store.ExtractReflections(ctx, sessions, func(c domain.Conversation) domain.Reflection {
		extracted := reflection.Extract(c)
		extracted.At = w.Now()
		return extracted
	})
}

// Prompt returns what a model would be sent about a session.
func Prompt(ctx context.Context, w *jobs.Workspace, session string) (domain.Request, error) {
	c, err := w.Store.Conversation(ctx, session)
	if err != nil {
		return domain.Request{}, err
	}
	return model.Redacted(reflection.Request(c, budget(w))), nil
}

func budget(w *jobs.Workspace) reflection.Budget {
	return reflection.Budget{Prompt: w.Config.Reflect.PromptTokens, Answer: w.Config.Reflect.AnswerTokens}
}
