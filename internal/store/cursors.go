package store

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/debrief-dev/debrief/internal/domain"
)

const revisionCursor = "revision"

// advance raises and returns the workspace's revision. Whatever changes
// evidence, a reflection or a decision calls it, so that stages know to look again.
func (s *Store) advance(ctx context.Context) (int64, error) {
	return one[int64](ctx, s, `INSERT INTO cursors (ws, name, value) VALUES ($1, $2, 1)
		ON CONFLICT (ws, name) DO UPDATE SET value = cursors.value + 1 RETURNING value`, revisionCursor)
}

// Revision rises with every change to evidence, reflections or decisions.
func (s *Store) Revision(ctx context.Context) (int64, error) { return s.cursor(ctx, revisionCursor) }

func (s *Store) cursor(ctx context.Context, name string) (int64, error) {
	return orZero[int64](ctx, s, `SELECT value FROM cursors WHERE ws = $1 AND name = $2`, name)
}

// IfChanged runs a stage unless nothing has changed since it last succeeded.
// The stage is given the revision that it saw then, or 0 when it must start afresh.
func (s *Store) IfChanged(ctx context.Context, stage string, do func(since int64) error) error {
	revision, err := s.Revision(ctx)
	if err != nil {
		return err
	}
	since, err := s.cursor(ctx, stage)
	if err != nil || since == revision {
		return err
	}
	if err := do(since); err != nil {
		return err
	}
	return s.do(ctx, `INSERT INTO cursors (ws, name, value) VALUES ($1, $2, $3)
		ON CONFLICT (ws, name) DO UPDATE SET value = excluded.value`, stage, revision)
}

// TouchedSince returns the sessions whose evidence or reflection changed after a revision.
func (s *Store) TouchedSince(ctx context.Context, revision int64) ([]string, error) {
	return all[string](ctx, s, `SELECT id FROM sessions WHERE ws = $1 AND touched > $2 AND turn_count > 0 ORDER BY id`, revision)
}

// EachChanged gives a stage the sessions that have changed since it last
// succeeded, a page in each transaction. After a crash it gives them again, and
// so it does a session that changes between being read and being given.
func (s *Store) EachChanged(ctx context.Context, stage string, do func(tx *Store, page []domain.Conversation) error) error {
	const fewest, most = 25, 200
	return s.IfChanged(ctx, stage, func(since int64) error {
		ids, err := s.TouchedSince(ctx, since)
		if err != nil {
			return err
		}
		// Reading costs as much as most stages do, so the next page is read while this one is worked on.
		var working errgroup.Group
		for page := range slices.Chunk(ids, min(max(len(ids)/10, fewest), most)) {
			conversations, err := s.Conversations(ctx, page)
			if err := cmp.Or(working.Wait(), err); err != nil {
				return err
			}
			working.Go(func() error { return s.Tx(ctx, func(tx *Store) error { return do(tx, conversations) }) })
			if s.tx != nil {
				_ = working.Wait() // A transaction has one connection. The next Wait returns the error again.
			}
		}
		return working.Wait()
	})
}

// UseSettings makes every stage start afresh if the settings, or the program, differ from last time.
func (s *Store) UseSettings(ctx context.Context, digest string) error {
	if last, err := s.Fact(ctx, "settings"); err != nil || last == digest {
		return err
	}
	return s.Tx(ctx, func(tx *Store) error {
		if err := tx.resetStages(ctx); err != nil {
			return err
		}
		return tx.SetFact(ctx, "settings", digest)
	})
}

func (s *Store) resetStages(ctx context.Context) error {
	return s.do(ctx, `DELETE FROM cursors WHERE ws = $1 AND name <> $2`, revisionCursor)
}

// Fact returns a small named value, or "" if it was never set.
func (s *Store) Fact(ctx context.Context, name string) (string, error) {
	return orZero[string](ctx, s, `SELECT value FROM facts WHERE ws = $1 AND name = $2`, name)
}

// SetFact stores a small named value. It must not be conversation text, which erasing would miss.
func (s *Store) SetFact(ctx context.Context, name, value string) error {
	return s.do(ctx, `INSERT INTO facts (ws, name, value) VALUES ($1, $2, $3)
		ON CONFLICT (ws, name) DO UPDATE SET value = excluded.value WHERE facts.value <> excluded.value`, name, value)
}
