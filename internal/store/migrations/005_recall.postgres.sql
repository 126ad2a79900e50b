-- tokens holds hashes of a turn's terms, so the index holds no text.
CREATE TABLE recall (
    n      BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ws     TEXT NOT NULL,
    turn   TEXT NOT NULL,
    tokens TEXT NOT NULL,
    lexemes TSVECTOR GENERATED ALWAYS AS (array_to_tsvector(string_to_array(tokens, ' '))) STORED,
    UNIQUE (ws, turn),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);
-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX recall_index ON recall USING gin (lexemes) WITH (gin_pending_list_limit = 256);

-- Hashes and vectors say much about a text, so they go when it does.
CREATE FUNCTION turn_blanked() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM recall WHERE ws = new.ws AND turn = new.id;
    DELETE FROM embeddings WHERE ws = new.ws AND turn = new.id;
    RETURN NULL;
END $$;

CREATE TRIGGER turn_blanked AFTER UPDATE OF blanked ON turns FOR EACH ROW WHEN (new.blanked) EXECUTE FUNCTION turn_blanked();
