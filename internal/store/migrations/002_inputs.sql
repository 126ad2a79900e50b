-- How far each file has been read. A row commits with the evidence that it covers.
CREATE TABLE inputs (
    ws       TEXT NOT NULL,
    path     TEXT NOT NULL,
    stamp    TEXT NOT NULL,
    source   TEXT NOT NULL,
    position BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    PRIMARY KEY (ws, path)
) WITHOUT ROWID;

CREATE INDEX signals_snapshot ON signals (ws, target) WHERE snapshot;
