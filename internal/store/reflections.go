package store

import (
	"context"

	"github.com/debrief-dev/debrief/internal/domain"
)

func (s *Store) reflections(ctx context.Context, sessions []string) (map[string]*domain.Reflection, error) {
	type row struct{ Session, Body string }
	rows, err := all[row](ctx, s, `SELECT session, body FROM reflections WHERE ws = $1 AND session IN list($2)`, sessions)
	if err != nil {
		return nil, err
	}
	bySession := make(map[string]*domain.Reflection, len(rows))
	for _, r := range rows {
		bySession[r.Session] = new(domain.Reflection)
		if err := fromJSON(r.Body, bySession[r.Session]); err != nil {
			return nil, err
		}
	}
	return bySession, nil
}

// SaveReflection stores a reflection and ends its session's due state. It saves
// nothing, and says so, if the evidence has changed since session was read.
func (s *Store) SaveReflection(ctx context.Context, session domain.Session, reflection domain.Reflection) (saved bool, err error) {
	err = s.Tx(ctx, func(tx *Store) error {
		revision, err := tx.advance(ctx)
		if err != nil {
			return err
		}
		n, err := tx.exec(ctx, `UPDATE sessions SET reflected_revision = revision, touched = $4, failed_nights = 0, failed_at = 0, failure = ''
			WHERE ws = $1 AND id = $2 AND revision = $3`, session.ID, session.Revision, revision)
		if saved = n > 0; err != nil || !saved {
			return err
		}
		return tx.do(ctx, `INSERT INTO reflections (ws, session, body) VALUES ($1, $2, $3)
			ON CONFLICT (ws, session) DO UPDATE SET body = excluded.body`, session.ID, toJSON(reflection))
	})
	return saved, err
}
