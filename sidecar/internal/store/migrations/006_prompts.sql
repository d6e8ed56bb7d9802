-- AUTOINCREMENT, so that a late rating cannot land on another prompt after a clearing.
CREATE TABLE prompts (
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  score           REAL NOT NULL,
  session_context TEXT NOT NULL,
  data            TEXT NOT NULL
) STRICT;
-- Counts and filters read this, and not the wide rows.
CREATE INDEX prompts_in_brief ON prompts (id, score, session_context);

CREATE TABLE gauge_weights (
  id   INTEGER PRIMARY KEY CHECK (id = 1),
  data TEXT NOT NULL
) STRICT;

CREATE TABLE elicitations (
  id            TEXT PRIMARY KEY,
  root          TEXT NOT NULL,
  data          TEXT NOT NULL,
  -- While it waits to hear how the next loop goes: when it finished, and the newest episode then.
  waiting_since TEXT,
  after_episode INTEGER
) STRICT;
CREATE INDEX waiting_elicitations ON elicitations (waiting_since) WHERE waiting_since IS NOT NULL;

CREATE TABLE question_effects (
  question_type TEXT PRIMARY KEY,
  asked         INTEGER NOT NULL,
  positive      INTEGER NOT NULL,
  negative      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
