-- scope is the repository, which its worktrees share, or else the folder.
CREATE TABLE plans (
  id         TEXT PRIMARY KEY,
  scope      TEXT NOT NULL,
  closed     INTEGER NOT NULL DEFAULT 0,
  data       TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX plans_by_scope ON plans (scope, updated_at);

-- A row for each node, so that a call reads and writes only those that it is about.
CREATE TABLE plan_nodes (
  plan_id    TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
  id         TEXT NOT NULL,
  position   INTEGER NOT NULL,
  state      TEXT NOT NULL,
  process    TEXT NOT NULL DEFAULT '',
  agent      TEXT NOT NULL DEFAULT '',
  claimed_at TEXT NOT NULL DEFAULT '',
  data       TEXT NOT NULL,
  output     TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (plan_id, id)
) STRICT;
CREATE UNIQUE INDEX plan_nodes_in_order ON plan_nodes (plan_id, position);
CREATE INDEX plan_nodes_by_state ON plan_nodes (plan_id, state, position);

-- The attempts that did not pass, from which episodes are written.
CREATE TABLE plan_setbacks (
  plan_id TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
  node_id TEXT NOT NULL,
  data    TEXT NOT NULL
) STRICT;
CREATE INDEX plan_setbacks_by_node ON plan_setbacks (plan_id, node_id);
