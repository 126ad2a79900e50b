-- A view: what each session gives to memory. Sessions that give the same words share an id.
CREATE TABLE notes (
    ws      TEXT NOT NULL,
    session TEXT NOT NULL,
    id      TEXT NOT NULL,
    kind    TEXT NOT NULL,
    text    TEXT NOT NULL,
    person  TEXT NOT NULL,
    channel TEXT NOT NULL,
    at      BIGINT NOT NULL,
    model   TEXT NOT NULL,
    PRIMARY KEY (ws, session, id),
    FOREIGN KEY (ws, session) REFERENCES sessions (ws, id) ON DELETE CASCADE
);

CREATE TABLE forgotten_notes (
    ws TEXT NOT NULL,
    id TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (ws, id)
);
