package store

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/debrief-dev/debrief/internal/domain"
)

// Write stores what was derived from a page of sessions.
type Write func(ctx context.Context, tx *Store) error

// TouchedSince returns the sessions whose evidence or reflection changed after a revision, oldest first.
func (s *Store) TouchedSince(ctx context.Context, revision int64) ([]string, error) {
	return all[string](ctx, s, `SELECT id FROM sessions WHERE ws = $1 AND touched > $2 AND turn_count > 0 ORDER BY last_at, id`, revision)
}

// EachChanged reads, once for all the stages, the sessions that have changed
// since any of them last succeeded. derive is told which stages are behind. It
// works on one page while the one before is written. After a crash, pages come again.
func (s *Store) EachChanged(ctx context.Context, stages []string, derive func(behind []string, page []domain.Conversation) Write) error {
	const fewest, most = 25, 200
	revision, err := s.Revision(ctx)
	if err != nil {
		return err
	}
	behind, since, err := s.behind(ctx, stages, revision)
	if err != nil || len(behind) == 0 {
		return err
	}
	ids, err := s.TouchedSince(ctx, since)
	if err != nil {
		return err
	}
	var writing errgroup.Group
	for page := range slices.Chunk(ids, min(max(len(ids)/10, fewest), most)) {
		write, err := s.derivePage(ctx, page, func(page []domain.Conversation) Write { return derive(behind, page) })
		if err := cmp.Or(writing.Wait(), err); err != nil {
			return err
		}
		writing.Go(func() error { return s.Tx(ctx, func(tx *Store) error { return write(ctx, tx) }) })
		if s.tx != nil {
			_ = writing.Wait() // A transaction has one connection. The next Wait returns the error again.
		}
	}
	if err := writing.Wait(); err != nil {
		return err
	}
	return s.Tx(ctx, func(tx *Store) error {
		for _, stage := range behind {
			if err := tx.setCursor(ctx, stage, revision); err != nil {
				return err
			}
		}
		return nil
	})
}

// behind returns the stages that have not seen a revision, and the oldest revision that one of them has seen.
func (s *Store) behind(ctx context.Context, stages []string, revision int64) (behind []string, since int64, err error) {
	since = revision
	for _, stage := range stages {
		seen, err := s.cursor(ctx, stage)
		if err != nil {
			return nil, 0, err
		}
		if seen != revision {
			behind, since = append(behind, stage), min(since, seen)
		}
	}
	return behind, since, nil
}

// derivePage returns a write that starts over if a session has changed or gone since it was read.
func (s *Store) derivePage(ctx context.Context, ids []string, derive func([]domain.Conversation) Write) (Write, error) {
	readAt, err := s.Revision(ctx)
	if err != nil {
		return nil, err
	}
	page, err := s.Conversations(ctx, ids)
	if err != nil {
		return nil, err
	}
	write, read := derive(page), len(page)
	return func(ctx context.Context, tx *Store) error {
		unchanged, err := one[int](ctx, tx, `SELECT COUNT(*) FROM sessions WHERE ws = $1 AND id IN list($2) AND touched + 0 <= $3`, ids, readAt)
		if err != nil {
			return err
		}
		if unchanged == read {
			return write(ctx, tx)
		}
		page, err := tx.Conversations(ctx, ids)
		if err != nil {
			return err
		}
		return derive(page)(ctx, tx)
	}, nil
}
