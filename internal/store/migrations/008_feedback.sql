-- Stage A's hits in history, each with stage B's judgement.
CREATE TABLE corrections (
    ws          TEXT NOT NULL,
    turn        TEXT NOT NULL,
    session     TEXT NOT NULL,
    person      TEXT NOT NULL,
    at          BIGINT NOT NULL,
    private     BOOLEAN NOT NULL,
    said        TEXT NOT NULL,
    referent    TEXT NOT NULL,
    digest      TEXT NOT NULL,
    pending     BOOLEAN NOT NULL,
    lasting     BOOLEAN NOT NULL,
    instruction BOOLEAN NOT NULL,
    kind        TEXT NOT NULL,
    unsure      BOOLEAN NOT NULL,
    line        TEXT NOT NULL,
    job         TEXT NOT NULL,
    model       TEXT NOT NULL,
    PRIMARY KEY (ws, turn),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE
);
CREATE INDEX corrections_session ON corrections (ws, session);
CREATE INDEX corrections_pending ON corrections (ws, at) WHERE pending;

-- The turns that an agent began, which a later complaint may be about.
CREATE INDEX turns_begun ON turns (ws, at) WHERE prompt = '' AND NOT blanked;

-- What the live gate made of a turn. One row a person has no turn: the question that an agent last asked them.
CREATE TABLE exchanges (
    ws       TEXT NOT NULL,
    id       TEXT NOT NULL,
    turn     TEXT NULL,
    person   TEXT NOT NULL,
    at       BIGINT NOT NULL,
    question TEXT NOT NULL,
    proposal TEXT NULL,
    replaces TEXT NOT NULL,
    ask      TEXT NOT NULL,
    say      TEXT NOT NULL,
    PRIMARY KEY (ws, id),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE,
    FOREIGN KEY (ws, proposal) REFERENCES proposals (ws, id) ON DELETE CASCADE
);
CREATE INDEX exchanges_turn ON exchanges (ws, turn);
CREATE INDEX exchanges_proposal ON exchanges (ws, proposal);
CREATE INDEX exchanges_question ON exchanges (ws, person, question, at);

CREATE TABLE feedback_ledger (
    ws       TEXT NOT NULL,
    proposal TEXT NOT NULL,
    action   TEXT NOT NULL,
    turn     TEXT NOT NULL,
    at       BIGINT NOT NULL,
    person   TEXT NOT NULL,
    tier     BIGINT NOT NULL,
    referent TEXT NOT NULL,
    origin   TEXT NOT NULL,
    PRIMARY KEY (ws, proposal, action, turn),
    FOREIGN KEY (ws, proposal) REFERENCES proposals (ws, id) ON DELETE CASCADE
);
CREATE INDEX feedback_ledger_person ON feedback_ledger (ws, person, at);

CREATE TABLE preference_uses (
    ws         TEXT NOT NULL,
    preference TEXT NOT NULL,
    turn       TEXT NOT NULL,
    at         BIGINT NOT NULL,
    PRIMARY KEY (ws, turn, preference),
    FOREIGN KEY (ws, turn) REFERENCES turns (ws, id) ON DELETE CASCADE,
    FOREIGN KEY (ws, preference) REFERENCES proposals (ws, id) ON DELETE CASCADE
);
CREATE INDEX preference_uses_latest ON preference_uses (ws, preference, at);

-- utterance is the id of a turn, and referent that of a turn or a viewed item.
CREATE TABLE q_tasks (
    ws         TEXT NOT NULL,
    id         TEXT NOT NULL,
    proposal   TEXT NOT NULL,
    state      TEXT NOT NULL,
    utterance  TEXT NOT NULL,
    referent   TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    claimed_by TEXT NOT NULL,
    done_at    BIGINT NOT NULL,
    PRIMARY KEY (ws, id),
    FOREIGN KEY (ws, proposal) REFERENCES proposals (ws, id) ON DELETE CASCADE
);
CREATE INDEX q_tasks_proposal ON q_tasks (ws, proposal);
