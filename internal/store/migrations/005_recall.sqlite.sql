-- tokens holds hashes of a turn's terms, so the index holds no text.
CREATE TABLE recall (
    n      INTEGER PRIMARY KEY,
    ws     TEXT NOT NULL,
    turn   TEXT NOT NULL,
    tokens TEXT NOT NULL,
    UNIQUE (ws, turn),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);

CREATE VIRTUAL TABLE recall_index USING fts5 (tokens, content = recall, content_rowid = n, tokenize = ascii, detail = none, columnsize = 0);
INSERT INTO recall_index (recall_index, rank) VALUES ('secure-delete', 1);
-- A search scans one page of each segment for each term, so both are kept small.
INSERT INTO recall_index (recall_index, rank) VALUES ('pgsz', 1000);
INSERT INTO recall_index (recall_index, rank) VALUES ('automerge', 2);

CREATE TRIGGER recall_added AFTER INSERT ON recall BEGIN
    INSERT INTO recall_index (rowid, tokens) VALUES (new.n, new.tokens);
END;

CREATE TRIGGER recall_removed AFTER DELETE ON recall BEGIN
    INSERT INTO recall_index (recall_index, rowid, tokens) VALUES ('delete', old.n, old.tokens);
END;

-- Hashes and vectors say much about a text, so they go when it does.
CREATE TRIGGER turn_blanked AFTER UPDATE OF blanked ON turns WHEN new.blanked BEGIN
    DELETE FROM recall WHERE ws = new.ws AND turn = new.id;
    DELETE FROM embeddings WHERE ws = new.ws AND turn = new.id;
END;
