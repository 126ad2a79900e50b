package domain

// JobRun is the last finished run of a scheduled job.
type JobRun struct {
	Job string `db:"job"`
	// KnownAt is when the job was first scheduled. The other times are zero until it has run.
	KnownAt    Time `db:"known_at"`
	StartedAt  Time `db:"started_at"`
	FinishedAt Time `db:"finished_at"`
	// Problems counts what the run skipped or left to retry. Failure is the error that stopped it.
	Problems int    `db:"problems"`
	Failure  string `db:"failure"`
}
