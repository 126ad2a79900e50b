-- A view: what went wrong in each turn.
CREATE TABLE misses (
    ws          TEXT NOT NULL,
    id          TEXT NOT NULL,
    turn        TEXT NOT NULL,
    session     TEXT NOT NULL,
    kind        TEXT NOT NULL,
    at          BIGINT NOT NULL,
    person      TEXT NOT NULL,
    job         TEXT NOT NULL,
    miss_group  TEXT NOT NULL,
    private     BOOLEAN NOT NULL,
    blanked     BOOLEAN NOT NULL,
    cause       TEXT NOT NULL,
    quote       TEXT NOT NULL,
    quoted_from TEXT NOT NULL,
    request     TEXT NOT NULL,
    worked      TEXT NOT NULL,
    signature   TEXT NOT NULL,
    clear       BOOLEAN NOT NULL,
    needs       BIGINT NOT NULL,
    PRIMARY KEY (ws, id),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);
CREATE INDEX misses_turn ON misses (ws, turn);
CREATE INDEX misses_session ON misses (ws, session);
CREATE INDEX misses_failure ON misses (ws, at) WHERE kind = 'failure';
CREATE INDEX misses_group ON misses (ws, miss_group, session);

-- Groups that a person muted or marked fixed.
CREATE TABLE miss_decisions (
    ws         TEXT NOT NULL,
    miss_group TEXT NOT NULL,
    state      TEXT NOT NULL,
    at         BIGINT NOT NULL,
    PRIMARY KEY (ws, miss_group)
);
