-- How each turn went. It is kept only once there is a lesson to measure, and holds no text.
CREATE TABLE results (
    ws        TEXT NOT NULL,
    turn      TEXT NOT NULL,
    at        BIGINT NOT NULL,
    person    TEXT NOT NULL,
    job       TEXT NOT NULL,
    verdict   TEXT NOT NULL,
    bulk      BOOLEAN NOT NULL,
    corrected BOOLEAN NOT NULL,
    errors    BIGINT NOT NULL,
    steps     BIGINT NOT NULL,
    PRIMARY KEY (ws, turn),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);
CREATE INDEX results_at ON results (ws, at);

CREATE TABLE skill_uses (
    ws    TEXT NOT NULL,
    turn  TEXT NOT NULL,
    skill TEXT NOT NULL,
    PRIMARY KEY (ws, turn, skill),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);
