-- Each distinct finding, and the waiver if a person has accepted it.
CREATE TABLE findings (
  id     TEXT PRIMARY KEY,
  rule   TEXT NOT NULL,
  data   TEXT NOT NULL,
  waiver TEXT
) STRICT;
CREATE INDEX accepted_findings ON findings (id) WHERE waiver IS NOT NULL;

CREATE TABLE vetoes (
  tree TEXT PRIMARY KEY,
  data TEXT NOT NULL
) STRICT;

-- Which tests a check executed on a tree. Only the newest are kept.
CREATE TABLE inventories (
  id           INTEGER PRIMARY KEY,
  tree         TEXT NOT NULL,
  check_digest TEXT NOT NULL,
  data         TEXT NOT NULL,
  UNIQUE (tree, check_digest)
) STRICT;
