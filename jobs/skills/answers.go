package skills

import (
	"context"
	"encoding/json"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
)

// remembering is a model whose answers are kept until the attempt is finished, so that none is paid for twice.
type remembering struct {
	domain.Model
	store   *store.Store
	attempt domain.DraftAttempt
}

// asker returns the model for this attempt, or nil if there is none.
func (d *drafting) asker() domain.Model {
	if d.model == nil {
		return nil
	}
	return remembering{d.model, d.w.Store, d.attempt}
}

// Ask implements domain.Model.
func (r remembering) Ask(ctx context.Context, request domain.Request) (json.RawMessage, error) {
	key := domain.Digest(request.System, request.Prompt)
	if kept, err := r.store.DraftAnswer(ctx, r.attempt, key); err != nil || kept != "" {
		return json.RawMessage(kept), err
	}
	answer, err := r.Model.Ask(ctx, request)
	if err != nil {
		return nil, err
	}
	return answer, r.store.SaveDraftAnswer(ctx, r.attempt, key, string(answer))
}
