package store

import (
	"cmp"
	"context"

	schema "loopllm/shared-schema"
)

// SaveProgress records what a working tree's run is doing. A new run forgets the wanted tree.
func (s *Store) SaveProgress(ctx context.Context, root string, running schema.Running) error {
	return s.exec(ctx, `INSERT INTO progress (root, since, doing, wanted_tree) VALUES (?, ?, ?, '') ON CONFLICT (root) DO UPDATE
		SET wanted_tree = iif(since = excluded.since, wanted_tree, ''), since = excluded.since, doing = excluded.doing`, root, running.Since, running.Doing)
}

// Progress returns the last word of a working tree's newest run, which may have ended, or nil.
func (s *Store) Progress(ctx context.Context, root string) (*schema.Running, error) {
	return first(ctx, s.reads, func(r *schema.Running) []any { return []any{&r.Since, &r.Doing} }, `SELECT since, doing FROM progress WHERE root = ?`, root)
}

// WantTree tells a working tree's run what the tree has become.
func (s *Store) WantTree(ctx context.Context, root, tree string) error {
	return s.exec(ctx, `UPDATE progress SET wanted_tree = ? WHERE root = ?`, tree, root)
}

// WantedTree returns what WantTree last recorded during this run, or "".
func (s *Store) WantedTree(ctx context.Context, root string) (string, error) {
	tree, err := first(ctx, s.reads, plainColumn[string], `SELECT wanted_tree FROM progress WHERE root = ?`, root)
	return *cmp.Or(tree, new(string)), err
}
