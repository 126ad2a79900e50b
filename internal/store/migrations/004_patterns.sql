-- No table here holds text: a request and a title are read from their turns.

-- One row for each turn that asks for something, or says yes to an earlier turn that did.
CREATE TABLE requests (
    ws      TEXT NOT NULL,
    turn    TEXT NOT NULL,
    -- The turn whose prompt is the request.
    asked   TEXT NOT NULL,
    at      BIGINT NOT NULL,
    -- Hashes of the kinds of step that were taken, and of some files that they touched.
    steps   TEXT NOT NULL,
    files   TEXT NOT NULL DEFAULT '',
    -- digest covers all that grouping depends on; fresh means that it has not been grouped since.
    digest  TEXT NOT NULL,
    fresh   BOOLEAN NOT NULL,
    PRIMARY KEY (ws, turn),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);
CREATE INDEX requests_at ON requests (ws, at);
CREATE INDEX requests_fresh ON requests (ws, asked) WHERE fresh;

-- A pattern's turns are in supports.
CREATE TABLE patterns (
    ws         TEXT NOT NULL,
    id         TEXT NOT NULL,
    typical    TEXT NOT NULL,
    sessions   BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- An id that lost a merge still leads to the pattern that won.
    merged_to  TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (ws, id)
);
CREATE INDEX patterns_largest ON patterns (ws, merged_to, sessions DESC, id);

-- digest names the model and the text. Turns with the same text share one row.
CREATE TABLE embeddings (
    ws     TEXT NOT NULL,
    digest TEXT NOT NULL,
    turn   TEXT NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (ws, digest),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);
CREATE INDEX embeddings_turn ON embeddings (ws, turn);
