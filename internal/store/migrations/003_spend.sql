-- One row for each model call. session is a digest, so that erasing a session
-- neither leaves its name behind nor gives its money back.
CREATE TABLE spend (
    ws       TEXT NOT NULL,
    id       TEXT NOT NULL,
    day      TEXT NOT NULL,
    model    TEXT NOT NULL,
    purpose  TEXT NOT NULL,
    session  TEXT NOT NULL,
    nano_usd BIGINT NOT NULL,
    PRIMARY KEY (ws, id)
);
CREATE INDEX spend_day ON spend (ws, day, session, nano_usd);

CREATE INDEX sessions_unreflected ON sessions (ws, last_at) WHERE reflected_revision <> revision;
