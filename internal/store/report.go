package store

import (
	"context"

	"github.com/debrief-dev/debrief/internal/domain"
)

// Activity is how much was said on one day. A session counts on its last day.
type Activity struct {
	Day      domain.Time `db:"day"`
	Sessions int         `db:"sessions"`
	Turns    int         `db:"turns"`
}

// Activity returns the days from a time on that have any, oldest first.
func (s *Store) Activity(ctx context.Context, since domain.Time) ([]Activity, error) {
	return all[Activity](ctx, s, `SELECT last_at / 86400000 * 86400000 AS day, COUNT(*) AS sessions, CAST(SUM(turn_count) AS BIGINT) AS turns
		FROM sessions WHERE ws = $1 AND turn_count > 0 AND last_at >= $2 GROUP BY 1 ORDER BY 1`, since)
}

// ReportStamp changes with the revision, the settings, and those records that
// the report shows and that change without raising the revision.
func (s *Store) ReportStamp(ctx context.Context) (string, error) {
	rows, err := all[string](ctx, s, `SELECT CAST(value AS TEXT) FROM cursors WHERE ws = $1 AND name = $2
		UNION ALL SELECT name || value FROM facts WHERE ws = $1 AND (name = 'settings' OR name LIKE 'kept %')
		UNION ALL SELECT id || title || pull_request || CAST(weight AS TEXT) FROM proposals WHERE ws = $1 AND state = 'proposed'
		UNION ALL SELECT id || state FROM q_tasks WHERE ws = $1
		UNION ALL SELECT 'ledger ' || CAST(COUNT(*) AS TEXT) FROM feedback_ledger WHERE ws = $1
		UNION ALL SELECT 'spend ' || CAST(COUNT(*) AS TEXT) FROM spend WHERE ws = $1 ORDER BY 1`, revisionCursor)
	return domain.Digest(rows...), err
}
