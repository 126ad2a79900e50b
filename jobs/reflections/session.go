package reflections

import (
	"context"
	"errors"
	"fmt"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/model"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/reflection"
)

var (
	errChanged = fmt.Errorf("%w: the session changed while the model was reading it", domain.ErrDeferred)
	errNotDue  = errors.New("the session is no longer due")
)

// failure is the error of a model, as opposed to one of the store.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// reflectOn reflects on one session if it is still due and no other process is at it.
func reflectOn(ctx context.Context, w *jobs.Workspace, id string, due func(domain.Session) bool) error {
	return w.Store.Claim(ctx, "reflect "+id, func() error {
		c, err := w.Store.Conversation(ctx, id)
		if errors.Is(err, domain.ErrNotFound) || (err == nil && !due(c.Session)) {
			return errNotDue
		}
		if err != nil {
			return err
		}
		asked, err := w.Model(w.Config.Model)
		if err != nil {
			return err
		}
		if asked == nil || !reflection.Readable(c) {
			return extractPage(ctx, w, []string{id})
		}
		answer, err := askWithinContext(ctx, asked, c, budget(w))
		if err != nil {
			return recordFailure(ctx, w, c.Session, err)
		}
		answer.Model, answer.At = w.Config.Model, w.Now()
		// The answer is paid for, so it is saved even if the run is being stopped.
		saved, err := w.Store.SaveReflection(context.WithoutCancel(ctx), c.Session, answer)
		if err == nil && !saved {
			return errChanged
		}
		return err
	})
}

// askWithinContext halves the budget for as long as the model has no room for the prompt.
func askWithinContext(ctx context.Context, asked domain.Model, c domain.Conversation, budget reflection.Budget) (domain.Reflection, error) {
	const smallestPrompt = 2000
	for {
		answer, err := reflection.Reflect(ctx, asked, c, budget)
		if !errors.Is(err, model.ErrTooLong) || budget.Prompt <= smallestPrompt {
			return answer, err
		}
		budget.Prompt = max(smallestPrompt, budget.Prompt/2)
		budget.Answer = min(budget.Answer, budget.Prompt/2)
	}
}

// recordFailure counts a night against the session, unless the fault cannot be the session's.
func recordFailure(ctx context.Context, w *jobs.Workspace, session domain.Session, cause error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(cause, domain.ErrDeferred), errors.Is(cause, model.ErrLedger):
		return cause
	case errors.Is(cause, model.ErrUnavailable):
		return failure{cause}
	}
	if err := w.Store.FailReflection(ctx, session, w.Now(), cause.Error()); err != nil {
		return err
	}
	return failure{cause}
}
