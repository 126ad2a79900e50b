package store

import (
	"context"

	"github.com/debrief-dev/debrief/internal/domain"
)

// JobRun returns a scheduled job's last run, which is zero if nothing is known of the job.
func (s *Store) JobRun(ctx context.Context, job string) (domain.JobRun, error) {
	return orZero[domain.JobRun](ctx, s, `SELECT job, known_at, started_at, finished_at, problems, failure
		FROM job_runs WHERE ws = $1 AND job = $2`, job)
}

// SaveJobRun replaces a job's last run.
func (s *Store) SaveJobRun(ctx context.Context, run domain.JobRun) error {
	return s.Tx(ctx, func(tx *Store) error {
		return tx.do(ctx, `INSERT INTO job_runs (ws, job, known_at, started_at, finished_at, problems, failure)
			VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (ws, job) DO UPDATE SET started_at = excluded.started_at,
			finished_at = excluded.finished_at, problems = excluded.problems, failure = excluded.failure`,
			run.Job, run.KnownAt, run.StartedAt, run.FinishedAt, run.Problems, run.Failure)
	})
}
