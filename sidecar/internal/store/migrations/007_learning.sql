-- What the stopping policy keeps of a pair's loops. An empty task type or model
-- marks the sum over all of them.
CREATE TABLE tallies (
  artifact  TEXT NOT NULL,
  task_type TEXT NOT NULL,
  model_id  TEXT NOT NULL,
  loops     INTEGER NOT NULL,
  data      BLOB NOT NULL,
  PRIMARY KEY (artifact, task_type, model_id)
) STRICT;

ALTER TABLE episodes ADD COLUMN failed   TEXT NOT NULL DEFAULT '[]';
ALTER TABLE episodes ADD COLUMN fixed_by TEXT NOT NULL DEFAULT '[]';
ALTER TABLE episodes ADD COLUMN cheats   TEXT NOT NULL DEFAULT '[]';

-- The search index: see postings.go.
CREATE TABLE postings (
  term     TEXT NOT NULL,
  block    INTEGER NOT NULL,
  episodes BLOB NOT NULL,
  PRIMARY KEY (term, block)
) STRICT, WITHOUT ROWID;
CREATE TABLE fresh_terms (
  episode INTEGER PRIMARY KEY,
  terms   TEXT NOT NULL
) STRICT;
DROP TRIGGER index_episode;
DROP TABLE episodes_fts;
