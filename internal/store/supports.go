package store

import "context"

// setSupports replaces the turns that a derived row rests on. Turns that do not exist are left out.
func (s *Store) setSupports(ctx context.Context, subject string, turns []string) error {
	if err := s.do(ctx, `DELETE FROM supports WHERE ws = $1 AND subject = $2 AND turn NOT IN list($3)`, subject, turns); err != nil {
		return err
	}
	return s.addSupports(ctx, subject, turns)
}

func (s *Store) addSupports(ctx context.Context, subject string, turns []string) error {
	return s.do(ctx, `INSERT INTO supports (ws, subject, turn)
		SELECT ws, CAST($2 AS TEXT), id FROM turns WHERE ws = $1 AND id IN list($3) ON CONFLICT DO NOTHING`, subject, turns)
}

// Supports returns the turns that each derived row rests on, oldest first.
func (s *Store) Supports(ctx context.Context, subjects []string) (map[string][]string, error) {
	type row struct{ Subject, Turn string }
	rows, err := all[row](ctx, s, `SELECT p.subject, p.turn FROM supports p CROSS JOIN turns t
		WHERE p.ws = $1 AND p.subject IN list($2) AND t.ws = p.ws AND t.id = p.turn ORDER BY t.at, t.seq, LENGTH(t.id), t.id`, subjects)
	bySubject := make(map[string][]string, len(subjects))
	for _, r := range rows {
		bySubject[r.Subject] = append(bySubject[r.Subject], r.Turn)
	}
	return bySubject, err
}

// RestingOn returns the ids of the derived rows that rest on any of the turns.
func (s *Store) RestingOn(ctx context.Context, turns []string) ([]string, error) {
	return all[string](ctx, s, `SELECT DISTINCT subject FROM supports WHERE ws = $1 AND turn IN list($2) ORDER BY subject`, turns)
}
