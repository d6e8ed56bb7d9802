CREATE TABLE verdicts (
  id          INTEGER PRIMARY KEY,
  root        TEXT NOT NULL,
  tree        TEXT NOT NULL,
  status      TEXT NOT NULL,
  data        TEXT NOT NULL,
  recorded_at TEXT NOT NULL
) STRICT;
CREATE INDEX verdicts_by_root ON verdicts (root, id);
CREATE INDEX verdicts_by_tree ON verdicts (tree, id);

-- The newest run of the checks in each working tree, for processes that waited on it.
CREATE TABLE runs (
  root   TEXT PRIMARY KEY,
  number INTEGER NOT NULL,
  data   TEXT NOT NULL
) STRICT;

-- Callers who were told "still running", and the last run that is too old for them.
CREATE TABLE waits (
  root        TEXT NOT NULL,
  waiter      TEXT NOT NULL,
  after_run   INTEGER NOT NULL,
  recorded_at TEXT NOT NULL,
  PRIMARY KEY (root, waiter)
) STRICT;

-- Untracked files that checks create, which snapshots leave out.
CREATE TABLE outputs (
  root TEXT PRIMARY KEY,
  data TEXT NOT NULL
) STRICT;

CREATE TABLE loops (
  id         TEXT PRIMARY KEY,
  root       TEXT NOT NULL,
  closed     INTEGER NOT NULL DEFAULT 0,
  data       TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX open_loops ON loops (root) WHERE closed = 0;

CREATE TABLE steps (
  loop_id     TEXT NOT NULL REFERENCES loops,
  number      INTEGER NOT NULL,
  data        TEXT NOT NULL,
  recorded_at TEXT NOT NULL,
  PRIMARY KEY (loop_id, number)
) STRICT;

CREATE TABLE episodes (
  id           INTEGER PRIMARY KEY,
  loop_id      TEXT UNIQUE REFERENCES loops,
  episode_type TEXT NOT NULL,
  goal         TEXT NOT NULL,
  task_type    TEXT NOT NULL,
  model_id     TEXT NOT NULL,
  summary      TEXT NOT NULL,
  artifact_ref TEXT NOT NULL,
  tags         TEXT NOT NULL,
  status       TEXT NOT NULL,
  converged    INTEGER NOT NULL,
  score_final  REAL NOT NULL,
  steps_used   INTEGER NOT NULL,
  stop_reason  TEXT NOT NULL,
  recorded_at  TEXT NOT NULL
) STRICT;
CREATE INDEX episodes_by_kind ON episodes (task_type, model_id, converged, steps_used);

CREATE VIRTUAL TABLE episodes_fts USING fts5 (
  goal, summary, tags,
  content = episodes, content_rowid = id,
  tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER index_episode AFTER INSERT ON episodes BEGIN
  INSERT INTO episodes_fts (rowid, goal, summary, tags) VALUES (new.id, new.goal, new.summary, new.tags);
END;
