package store

import (
	"context"

	"github.com/debrief-dev/debrief/internal/domain"
)

// DraftAttempts returns what came of drafting each pattern, by the pattern's id.
func (s *Store) DraftAttempts(ctx context.Context) (map[string]domain.DraftAttempt, error) {
	rows, err := all[domain.DraftAttempt](ctx, s, `SELECT pattern, members, content, proposal, reason FROM draft_attempts WHERE ws = $1`)
	byPattern := make(map[string]domain.DraftAttempt, len(rows))
	for _, row := range rows {
		byPattern[row.Pattern] = row
	}
	return byPattern, err
}

// SaveDraftAttempt replaces a pattern's attempt, and drops the answers that were kept for it.
func (s *Store) SaveDraftAttempt(ctx context.Context, a domain.DraftAttempt) error {
	if err := s.do(ctx, `DELETE FROM draft_answers WHERE ws = $1 AND pattern = $2`, a.Pattern); err != nil {
		return err
	}
	return s.do(ctx, `INSERT INTO draft_attempts (ws, pattern, members, content, proposal, reason) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (ws, pattern) DO UPDATE SET members = $3, content = $4, proposal = $5, reason = $6`,
		a.Pattern, a.Members, a.Content, a.Proposal, a.Reason)
}

// KeepDraftAttempts deletes the attempts of all other patterns.
func (s *Store) KeepDraftAttempts(ctx context.Context, patterns []string) error {
	if err := s.do(ctx, `DELETE FROM draft_answers WHERE ws = $1 AND pattern NOT IN list($2)`, patterns); err != nil {
		return err
	}
	return s.do(ctx, `DELETE FROM draft_attempts WHERE ws = $1 AND pattern NOT IN list($2)`, patterns)
}

// RecentPrompts returns the id and the start of the prompt of what people typed in the newest shared sessions.
func (s *Store) RecentPrompts(ctx context.Context, sessions, limit int) ([]domain.Turn, error) {
	return all[domain.Turn](ctx, s, `SELECT id, SUBSTR(prompt, 1, 400) AS prompt FROM turns
		WHERE ws = $1 AND NOT scripted AND prompt <> '' AND session IN (
			SELECT id FROM sessions WHERE ws = $1 AND NOT private ORDER BY last_at DESC, id LIMIT $2)
		ORDER BY at DESC, id LIMIT $3`, sessions, limit)
}

// TurnAfter returns the next turn of a turn's session, or a zero turn.
func (s *Store) TurnAfter(ctx context.Context, turn domain.Turn) (domain.Turn, error) {
	next, err := s.turns(ctx, withoutSteps, `AND t.id = (SELECT id FROM turns WHERE ws = $1 AND session = $2 AND at >= $3
		AND (at, seq, LENGTH(id), id) > ($3, $4, LENGTH(CAST($5 AS TEXT)), $5) ORDER BY at, seq, LENGTH(id), id LIMIT 1)`,
		turn.Session, turn.At, turn.Seq, turn.ID)
	if len(next) == 0 {
		return domain.Turn{}, err
	}
	return next[0], err
}

// Nominations returns the reflections on these sessions that saw a job worth a skill.
func (s *Store) Nominations(ctx context.Context, sessions []string) (nominations []domain.Reflection, err error) {
	bySession, err := s.reflections(ctx, sessions)
	for _, session := range sessions {
		if reflection := bySession[session]; reflection != nil && reflection.ShouldSkill {
			nominations = append(nominations, *reflection)
		}
	}
	return nominations, err
}

// Blanked says of each of the turns that still exists whether retention has removed its text.
func (s *Store) Blanked(ctx context.Context, ids []string) (map[string]bool, error) {
	rows, err := all[domain.Turn](ctx, s, `SELECT id, blanked FROM turns WHERE ws = $1 AND id IN list($2)`, ids)
	blanked := make(map[string]bool, len(rows))
	for _, row := range rows {
		blanked[row.ID] = row.Blanked
	}
	return blanked, err
}

// DraftAnswer returns the answer that an unfinished attempt got to a request, or "". Answers about other content go.
func (s *Store) DraftAnswer(ctx context.Context, a domain.DraftAttempt, request string) (string, error) {
	if err := s.do(ctx, `DELETE FROM draft_answers WHERE ws = $1 AND pattern = $2 AND content <> $3`, a.Pattern, a.Content); err != nil {
		return "", err
	}
	return orZero[string](ctx, s, `SELECT answer FROM draft_answers WHERE ws = $1 AND pattern = $2 AND request = $3`, a.Pattern, request)
}

// SaveDraftAnswer keeps an answer until its attempt is saved.
func (s *Store) SaveDraftAnswer(ctx context.Context, a domain.DraftAttempt, request, answer string) error {
	return s.do(ctx, `INSERT INTO draft_answers (ws, pattern, content, request, answer) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		a.Pattern, a.Content, request, answer)
}
