package skills

import (
	"context"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/skill"
	"github.com/debrief-dev/debrief/schemas"
)

// These bound the work for one skill, however long the history is.
const (
	mostVerified = 50
	mostMisses   = 20
	mostNearest  = 40
	poolSessions = 500
	poolRequests = 2000
)

func recentRequests(ctx context.Context, w *jobs.Workspace) (skill.Pool, error) {
	turns, err := w.Store.RecentPrompts(ctx, poolSessions, poolRequests)
	return skill.NewPool(turns), err
}

func isSupport(turn domain.Turn) bool { return turn.Verified() && turn.Shareable() }

func isMiss(turn domain.Turn) bool {
	return (turn.Marks.Verdict() == domain.Failed || turn.Corrected) && turn.Shareable() && !turn.Blanked && !turn.Marks.Has(schemas.Outdated)
}

// sift reads turns from the newest back, until it has enough that support a skill. Both lists are oldest first.
func sift(ctx context.Context, w *jobs.Workspace, ids []string) (verified, missed []domain.Turn, err error) {
	const pageSize = 100
	for end := len(ids); end > 0 && len(verified) < mostVerified; end -= pageSize {
		page, err := w.Store.Turns(ctx, ids[max(0, end-pageSize):end])
		if err != nil {
			return nil, nil, err
		}
		verified, missed = slices.Concat(only(page, isSupport), verified), slices.Concat(only(page, isMiss), missed)
	}
	return newest(verified, mostVerified), newest(missed, mostMisses), nil
}

func only(turns []domain.Turn, holds func(domain.Turn) bool) []domain.Turn {
	return slices.DeleteFunc(slices.Clone(turns), func(turn domain.Turn) bool { return !holds(turn) })
}

func newest(turns []domain.Turn, limit int) []domain.Turn { return turns[max(0, len(turns)-limit):] }

func hasText(turn domain.Turn) bool { return !turn.Blanked }

// suffices reports whether turns are enough support for a skill.
func suffices(w *jobs.Workspace, turns []domain.Turn) bool {
	return len(turns) >= w.Config.Skills.MinTurns && len(domain.SessionsOf(domain.TurnIDs(turns))) >= w.Config.Skills.MinSessions
}

// withNext pairs each miss with what was said next.
func withNext(ctx context.Context, w *jobs.Workspace, missed []domain.Turn) (misses []skill.Miss, err error) {
	for _, turn := range missed {
		next, err := w.Store.TurnAfter(ctx, turn)
		if err != nil {
			return nil, err
		}
		if next.Marks.Has(schemas.Outdated) {
			next = domain.Turn{}
		}
		misses = append(misses, skill.Miss{Turn: turn, Next: next})
	}
	return misses, nil
}

// inOrderOf reads turns, keeping the order of their ids.
func inOrderOf(ctx context.Context, w *jobs.Workspace, ids []string) ([]domain.Turn, error) {
	turns, err := w.Store.Turns(ctx, ids)
	slices.SortFunc(turns, func(a, b domain.Turn) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return turns, err
}
