package store

import (
	"context"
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
	return s.setCursor(ctx, stage, revision)
}

func (s *Store) setCursor(ctx context.Context, stage string, revision int64) error {
	return s.do(ctx, `INSERT INTO cursors (ws, name, value) VALUES ($1, $2, $3)
		ON CONFLICT (ws, name) DO UPDATE SET value = excluded.value`, stage, revision)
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
