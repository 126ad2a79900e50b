-- Times are Unix milliseconds, and 0 means none. Every key starts with the workspace.

-- Named numbers: the workspace's revision, and how far each stage has got.
CREATE TABLE cursors (
    ws    TEXT NOT NULL,
    name  TEXT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (ws, name)
);

-- Small named facts, none of them conversation text.
CREATE TABLE facts (
    ws    TEXT NOT NULL,
    name  TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (ws, name)
);

CREATE TABLE sessions (
    ws                 TEXT NOT NULL,
    id                 TEXT NOT NULL,
    source             TEXT NOT NULL,
    project            TEXT NOT NULL,
    channel            TEXT NOT NULL,
    private            BOOLEAN NOT NULL,
    last_at            BIGINT NOT NULL,
    ended_at           BIGINT NOT NULL,
    turn_count         BIGINT NOT NULL DEFAULT 0,
    -- revision follows the evidence; touched follows the reflection as well.
    revision           BIGINT NOT NULL DEFAULT 0,
    touched            BIGINT NOT NULL DEFAULT 0,
    reflected_revision BIGINT NOT NULL DEFAULT -1,
    failed_nights      BIGINT NOT NULL DEFAULT 0,
    failed_at          BIGINT NOT NULL DEFAULT 0,
    failure            TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (ws, id)
);
CREATE INDEX sessions_touched ON sessions (ws, touched);

CREATE TABLE turns (
    ws          TEXT NOT NULL,
    id          TEXT NOT NULL,
    session     TEXT NOT NULL,
    at          BIGINT NOT NULL,
    seq         BIGINT NOT NULL,
    person      TEXT NOT NULL,
    job         TEXT NOT NULL,
    scripted    BOOLEAN NOT NULL,
    interrupted BOOLEAN NOT NULL,
    blanked     BOOLEAN NOT NULL DEFAULT FALSE,
    answer_at   BIGINT NOT NULL,
    skills      TEXT NOT NULL,
    prompt      TEXT NOT NULL,
    reply       TEXT NOT NULL,
    steps       TEXT NOT NULL,
    PRIMARY KEY (ws, id),
    FOREIGN KEY (ws, session) REFERENCES sessions (ws, id) ON DELETE CASCADE
);
CREATE INDEX turns_session ON turns (ws, session, at);

CREATE TABLE turn_keys (
    ws   TEXT NOT NULL,
    name TEXT NOT NULL,
    turn TEXT NOT NULL,
    PRIMARY KEY (ws, name),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);
CREATE INDEX turn_keys_turn ON turn_keys (ws, turn);

-- turn has no foreign key, because a signal may arrive before it.
CREATE TABLE signals (
    ws       TEXT NOT NULL,
    id       TEXT NOT NULL,
    turn     TEXT NOT NULL,
    target   TEXT NOT NULL,
    session  TEXT NOT NULL,
    person   TEXT NOT NULL,
    host     TEXT NOT NULL,
    emoji    TEXT NOT NULL,
    at       BIGINT NOT NULL,
    removed  BOOLEAN NOT NULL,
    meaning  TEXT NOT NULL,
    bulk     BOOLEAN NOT NULL,
    snapshot BOOLEAN NOT NULL,
    PRIMARY KEY (ws, id)
);
CREATE INDEX signals_turn ON signals (ws, turn);
CREATE INDEX signals_typed ON signals (ws, session) WHERE target = '';

CREATE TABLE usage_events (
    ws     TEXT NOT NULL,
    id     TEXT NOT NULL,
    at     BIGINT NOT NULL,
    person TEXT NOT NULL,
    action TEXT NOT NULL,
    item   TEXT NOT NULL,
    text   TEXT NOT NULL,
    PRIMARY KEY (ws, id)
);
CREATE INDEX usage_events_at ON usage_events (ws, at);

-- Digests of the names of erased sessions, turns and people.
CREATE TABLE tombstones (
    ws     TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (ws, digest)
);

CREATE TABLE reflections (
    ws      TEXT NOT NULL,
    session TEXT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (ws, session),
    FOREIGN KEY (ws, session) REFERENCES sessions (ws, id) ON DELETE CASCADE
);

-- What each derived row rests on. subject is its id, whose prefix tells its kind.
-- at and seq repeat the turn's, so that putting many in order reads none of them.
CREATE TABLE supports (
    ws      TEXT NOT NULL,
    subject TEXT NOT NULL,
    turn    TEXT NOT NULL,
    at      BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    PRIMARY KEY (ws, subject, turn),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
) WITHOUT ROWID;
-- Unless this has every column, SQLite prefers walking the whole table to using it.
CREATE INDEX supports_turn ON supports (ws, turn, subject, at, seq);

-- Turns that a later prompt plainly corrected.
CREATE TABLE corrected (
    ws   TEXT NOT NULL,
    turn TEXT NOT NULL,
    PRIMARY KEY (ws, turn),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);

CREATE TABLE proposals (
    ws           TEXT NOT NULL,
    id           TEXT NOT NULL,
    kind         TEXT NOT NULL,
    state        TEXT NOT NULL,
    title        TEXT NOT NULL,
    text         TEXT NOT NULL,
    why          TEXT NOT NULL,
    name         TEXT NOT NULL,
    subject      TEXT NOT NULL,
    maker        TEXT NOT NULL,
    person       TEXT NOT NULL,
    job          TEXT NOT NULL,
    project      TEXT NOT NULL,
    private      BOOLEAN NOT NULL,
    weight       BIGINT NOT NULL,
    model        TEXT NOT NULL,
    edited       BOOLEAN NOT NULL,
    pull_request TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    decided_at   BIGINT NOT NULL,
    decided_by   TEXT NOT NULL,
    decided_via  TEXT NOT NULL,
    forgotten_at BIGINT NOT NULL,
    draft        TEXT NOT NULL,
    PRIMARY KEY (ws, id)
);
