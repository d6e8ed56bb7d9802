-- What has been taken from the Python tool's stores: a digest that names each
-- thing, and for those that can change, the version that was taken.
CREATE TABLE imported (
  name    TEXT PRIMARY KEY,
  version TEXT NOT NULL
) STRICT, WITHOUT ROWID;

ALTER TABLE episodes ADD COLUMN testimony INTEGER NOT NULL DEFAULT 0;
DROP INDEX episodes_by_kind;
CREATE INDEX episodes_by_kind ON episodes (task_type, model_id, converged, steps_used, testimony);
