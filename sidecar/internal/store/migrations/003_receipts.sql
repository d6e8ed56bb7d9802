CREATE TABLE receipts (
  id       INTEGER PRIMARY KEY,
  tree     TEXT NOT NULL,
  -- The ids of a verified change's patches, or ''.
  branch_patch TEXT NOT NULL,
  last_patch   TEXT NOT NULL,
  envelope TEXT NOT NULL
) STRICT;
CREATE INDEX receipts_by_tree ON receipts (tree);
CREATE INDEX receipts_by_branch_patch ON receipts (branch_patch);
CREATE INDEX receipts_by_last_patch ON receipts (last_patch);
