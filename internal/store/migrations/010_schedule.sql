-- The last run of each scheduled job. A job that has never run counts its first time from known_at.
CREATE TABLE job_runs (
    ws          TEXT NOT NULL,
    job         TEXT NOT NULL,
    known_at    BIGINT NOT NULL,
    started_at  BIGINT NOT NULL,
    finished_at BIGINT NOT NULL,
    problems    INTEGER NOT NULL,
    failure     TEXT NOT NULL,
    PRIMARY KEY (ws, job)
);
