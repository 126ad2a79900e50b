// Package misses keeps the miss log. It is not a public API.
package misses

import (
	"context"
	"fmt"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/miss"
)

// Update finds the misses in changed sessions, groups them, and proposes what would end them.
func Update(ctx context.Context, w *jobs.Workspace) error {
	if err := w.UpdateViews(ctx, View()); err != nil {
		return err
	}
	return w.Store.IfChanged(ctx, "miss groups", func(int64) error {
		return w.Store.Tx(ctx, func(tx *store.Store) error { return regroup(ctx, w, tx) })
	})
}

func regroup(ctx context.Context, w *jobs.Workspace, tx *store.Store) error {
	all, err := tx.Misses(ctx)
	if err != nil {
		return err
	}
	if err := tx.MoveMisses(ctx, miss.Assign(all)); err != nil {
		return err
	}
	decisions, err := tx.MissDecisions(ctx)
	if err != nil {
		return err
	}
	live, err := tx.LivePreferences(ctx)
	if err != nil {
		return err
	}
	groups := miss.Groups(miss.Actionable(all), decisions)
	// If a preference does not end its miss, that has a rule of its own: see Breaches.
	covers := miss.Covers(groups, live, jobs.Gate(w.Config))
	groups = slices.DeleteFunc(groups, func(g domain.MissGroup) bool { return len(covers[g.ID]) > 0 })
	proposals := miss.Proposals(groups, w.Config.Report.RuleFailures)
	for i := range proposals {
		proposals[i].CreatedAt = w.Now()
	}
	return tx.SyncProposals(ctx, "misses", proposals)
}

// List returns every group, private ones too, the most important first.
func List(ctx context.Context, w *jobs.Workspace) ([]domain.MissGroup, error) {
	return groups(ctx, w, w.Store.Misses)
}

// Prominent is List for only the groups that span sessions or have a recent ❌.
func Prominent(ctx context.Context, w *jobs.Workspace) ([]domain.MissGroup, error) {
	return groups(ctx, w, w.Store.ProminentMisses)
}

func groups(ctx context.Context, w *jobs.Workspace, read func(context.Context) ([]domain.Miss, error)) ([]domain.MissGroup, error) {
	misses, err := read(ctx)
	if err != nil {
		return nil, err
	}
	decisions, err := w.Store.MissDecisions(ctx)
	return miss.Groups(misses, decisions), err
}

// Find returns one group, or an error that wraps domain.ErrNotFound.
func Find(ctx context.Context, w *jobs.Workspace, id string) (domain.MissGroup, error) {
	misses, err := w.Store.MissesOf(ctx, id)
	if err != nil {
		return domain.MissGroup{}, err
	}
	if id == "" || len(misses) == 0 {
		return domain.MissGroup{}, fmt.Errorf("miss group %s: %w; `debrief misses` lists them", id, domain.ErrNotFound)
	}
	decisions, err := w.Store.MissDecisions(ctx)
	return miss.Describe(id, misses, decisions[id]), err
}

// Decide mutes a group, marks it fixed or opens it again, and brings its proposal into line.
func Decide(ctx context.Context, w *jobs.Workspace, id string, state domain.MissState) (domain.MissGroup, error) {
	g, err := Find(ctx, w, id)
	if err != nil || g.State == state {
		return g, err
	}
	err = w.Store.Tx(ctx, func(tx *store.Store) error {
		if err := tx.DecideMisses(ctx, domain.MissDecision{Group: id, State: state, At: max(w.Now(), g.LastAt)}); err != nil {
			return err
		}
		return regroup(ctx, w, tx)
	})
	if err != nil {
		return g, err
	}
	return Find(ctx, w, id)
}

// Breaches returns the live preferences under which their miss has recurred, which is S4.
func Breaches(ctx context.Context, w *jobs.Workspace) ([]miss.Breach, error) {
	live, err := w.Store.LivePreferences(ctx)
	if err != nil || len(live) == 0 {
		return nil, err
	}
	all, err := List(ctx, w)
	gate := jobs.Gate(w.Config)
	return miss.Breaches(all, miss.Covers(all, live, gate), gate), err
}
