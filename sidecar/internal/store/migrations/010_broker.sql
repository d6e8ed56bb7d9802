-- Reviewers' verdicts on frozen trees.
CREATE TABLE tree_reviews (
  number  INTEGER PRIMARY KEY,
  id      TEXT NOT NULL UNIQUE,
  root    TEXT NOT NULL,
  tree    TEXT NOT NULL,
  head    TEXT NOT NULL,
  data    TEXT NOT NULL,
  -- The signed receipt of a veto, or ''.
  receipt TEXT NOT NULL
) STRICT;
CREATE INDEX tree_reviews_by_tree ON tree_reviews (tree);
