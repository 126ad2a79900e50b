-- What came of the last try at drafting each pattern. Nothing here is conversation text.
CREATE TABLE draft_attempts (
    ws       TEXT NOT NULL,
    pattern  TEXT NOT NULL,
    -- Digests of the pattern's turns, and of all that a model was or would be shown.
    members  TEXT NOT NULL,
    content  TEXT NOT NULL,
    -- Either the proposal that was made, or why there is none.
    proposal TEXT NOT NULL,
    reason   TEXT NOT NULL,
    PRIMARY KEY (ws, pattern)
);

-- A model's answers for an attempt that is not finished, so that a crash or a cap wastes none.
-- They go when the attempt ends or its content changes, which an erase brings about.
CREATE TABLE draft_answers (
    ws      TEXT NOT NULL,
    pattern TEXT NOT NULL,
    content TEXT NOT NULL,
    request TEXT NOT NULL,
    answer  TEXT NOT NULL,
    PRIMARY KEY (ws, pattern, request)
);
