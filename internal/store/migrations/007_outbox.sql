-- Effects on the outside world. A row holds no conversation text and has no
-- foreign key: it outlives its subject until the effect has been taken back.
CREATE TABLE actions (
    ws          TEXT NOT NULL,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    destination TEXT NOT NULL,
    subject     TEXT NOT NULL,
    wanted      TEXT NOT NULL,
    sent        TEXT NOT NULL,
    tried_at    BIGINT NOT NULL,
    failures    BIGINT NOT NULL,
    why         TEXT NOT NULL,
    receipt     TEXT NOT NULL,
    PRIMARY KEY (ws, name)
);
CREATE INDEX actions_kind ON actions (ws, kind, destination);

CREATE TABLE observations (
    ws      TEXT NOT NULL,
    id      TEXT NOT NULL,
    session TEXT NOT NULL,
    person  TEXT NOT NULL,
    text    TEXT NOT NULL,
    at      BIGINT NOT NULL,
    PRIMARY KEY (ws, id),
    FOREIGN KEY (ws, session) REFERENCES sessions (ws, id) ON DELETE CASCADE
);
CREATE INDEX observations_session ON observations (ws, session);

-- The small edit that a model drafted for an approved rule. An empty path means that none fits.
CREATE TABLE rule_edits (
    ws       TEXT NOT NULL,
    proposal TEXT NOT NULL,
    path     TEXT NOT NULL,
    base     TEXT NOT NULL,
    content  TEXT NOT NULL,
    PRIMARY KEY (ws, proposal),
    FOREIGN KEY (ws, proposal) REFERENCES proposals (ws, id) ON DELETE CASCADE
);
