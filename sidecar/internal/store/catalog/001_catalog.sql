CREATE TABLE revision (number INTEGER NOT NULL) STRICT;
INSERT INTO revision VALUES (0);

-- Long values that never change, by their digest: policies, and the files that a snapshot hides.
CREATE TABLE documents (
  digest TEXT PRIMARY KEY,
  data   TEXT NOT NULL
) STRICT;

CREATE TABLE repositories (
  id   TEXT PRIMARY KEY,
  data TEXT NOT NULL
) STRICT;

CREATE TABLE tasks (
  id         TEXT PRIMARY KEY,
  repository TEXT NOT NULL REFERENCES repositories ON DELETE CASCADE,
  data       TEXT NOT NULL
) STRICT;

-- A grant is deleted when it is used or revoked.
CREATE TABLE grants (
  hash       TEXT PRIMARY KEY,
  task       TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  expires_at TEXT NOT NULL
) STRICT;

-- A token is a workspace's id with a signature, and is kept nowhere.
CREATE TABLE workspaces (
  id         TEXT PRIMARY KEY,
  task       TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  request_id TEXT NOT NULL,
  mode       TEXT NOT NULL,
  grant_hash TEXT NOT NULL,
  expires_at TEXT NOT NULL,
  -- Why its token is dead, or ''. It is never cleared.
  ended      TEXT NOT NULL,
  UNIQUE (task, request_id)
) STRICT;

CREATE TABLE requests (
  workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id        TEXT NOT NULL,
  state     TEXT NOT NULL,
  data      TEXT NOT NULL,
  PRIMARY KEY (workspace, id)
) STRICT;
