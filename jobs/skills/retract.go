package skills

import (
	"context"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/skill"
	"github.com/debrief-dev/debrief/writers/drafts"
)

// retractQuotes takes out of every skill proposal, decided or not, the test
// cases and the quotes whose turns were all erased.
func retractQuotes(ctx context.Context, w *jobs.Workspace, folders *drafts.Folders) error {
	proposals, err := w.Store.Proposals(ctx, domain.KindSkill)
	if err != nil {
		return err
	}
	known := history(proposals).where(func(domain.Proposal) bool { return true })
	var cited []string
	for _, p := range known {
		cited = append(cited, p.Evidence...)
		for _, trace := range p.Draft.Steps {
			cited = append(cited, trace.Turns...)
		}
	}
	blanked, err := w.Store.Blanked(ctx, domain.Set(cited))
	if err != nil {
		return err
	}
	erased := func(turn string) bool { _, exists := blanked[turn]; return !exists }
	for _, name := range known.names() {
		var struck []string
		for _, p := range known.named(name) {
			for _, trace := range p.Draft.Steps {
				if trace.Quotes && !slices.ContainsFunc(trace.Turns, func(turn string) bool { return !erased(turn) }) {
					struck = append(struck, trace.Text)
				}
			}
		}
		strike := func(text string) string { return skill.Strike(text, struck) }
		if err := folders.Rewrite(name, strike); err != nil {
			return err
		}
		for _, p := range known.named(name) {
			draft := *p.Draft
			draft.Base = strike(draft.Base)
			draft.Evals = skill.KeepEvals(draft.Evals, func(turn string) bool { return !erased(turn) && !blanked[turn] })
			draft.Steps = slices.DeleteFunc(slices.Clone(draft.Steps), func(trace domain.Trace) bool { return slices.Contains(struck, trace.Text) })
			if len(struck) == 0 && draft.Evals == p.Draft.Evals {
				continue
			}
			p.Text, p.Draft = strike(p.Text), &draft
			if err := w.Store.SaveProposal(ctx, p); err != nil {
				return err
			}
		}
	}
	return nil
}
