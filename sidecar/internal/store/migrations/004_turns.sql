-- What the hooks remember of each conversation in each working tree.
CREATE TABLE turns (
  root         TEXT NOT NULL,
  conversation TEXT NOT NULL,
  data         TEXT NOT NULL,
  updated_at   TEXT NOT NULL,
  PRIMARY KEY (root, conversation)
) STRICT, WITHOUT ROWID;

-- When an agent last came to us, by each tool and hook.
CREATE TABLE consultations (
  root TEXT NOT NULL,
  host TEXT NOT NULL,
  via  TEXT NOT NULL,
  at   TEXT NOT NULL,
  PRIMARY KEY (root, host, via)
) STRICT, WITHOUT ROWID;

CREATE TABLE pauses (
  id         INTEGER PRIMARY KEY,
  paused_at  TEXT NOT NULL,
  -- '' while it lasts.
  resumed_at TEXT NOT NULL,
  paused_by  TEXT NOT NULL,
  reason     TEXT NOT NULL
) STRICT;

-- The last word of each working tree's newest run, and the tree that someone else last asked about.
CREATE TABLE progress (
  root        TEXT PRIMARY KEY,
  since       TEXT NOT NULL,
  doing       TEXT NOT NULL,
  wanted_tree TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Each check's last run in a working tree, if it passed.
CREATE TABLE passes (
  root       TEXT NOT NULL,
  check_name TEXT NOT NULL,
  -- Identifies the tree, the check and its environment.
  subject    TEXT NOT NULL,
  outcome    BLOB NOT NULL,
  PRIMARY KEY (root, check_name)
) STRICT;

CREATE INDEX recent_loops ON loops (root, updated_at);
