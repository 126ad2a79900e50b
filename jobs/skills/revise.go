package skills

import (
	"context"
	"errors"
	"fmt"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/redact"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/skill"
)

// Revise has the model edit a waiting proposal as reviewers' comments ask, and stores the result, which
// Compile then leaves alone. The error for a revision that is refused wraps prompts.ErrInvalid.
func Revise(ctx context.Context, w *jobs.Workspace, id string, comments []string) error {
	model, err := w.Model(w.Config.Model)
	if err != nil {
		return err
	}
	if model == nil {
		return errors.New("a revision needs a model; give one with --model")
	}
	p, err := w.Store.Proposal(ctx, id)
	if err != nil || isDecided(p) || p.Draft == nil || p.Draft.Change == domain.RetireSkill {
		return err
	}
	text, err := skill.Revise(ctx, model, p.Text, comments)
	if err != nil {
		return fmt.Errorf("revise %s: %w", p.Name, err)
	}
	return w.Store.Tx(ctx, func(tx *store.Store) error {
		now, err := tx.Proposal(ctx, p.ID)
		if err != nil || isDecided(now) || now.Text != p.Text || text == p.Text {
			return err
		}
		file, _ := skill.Parse(text)
		now.Text, now.Edited, now.Draft.Description = redact.Text(text), true, file.Description
		return tx.SaveProposal(ctx, now)
	})
}
