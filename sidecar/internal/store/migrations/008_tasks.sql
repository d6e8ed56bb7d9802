CREATE TABLE tasks (
  number INTEGER PRIMARY KEY,
  id     TEXT NOT NULL UNIQUE,
  state  TEXT NOT NULL,
  -- The run that has yet to finish it, if there is one.
  run    TEXT,
  data   TEXT NOT NULL,
  -- Apart and last, so that a list reads no output.
  result TEXT NOT NULL
) STRICT;
CREATE INDEX tasks_by_state ON tasks (state, number);
CREATE INDEX unfinished_tasks ON tasks (run) WHERE run IS NOT NULL;
