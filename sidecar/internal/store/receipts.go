package store

import (
	"context"

	schema "loopllm/shared-schema"
)

// Receipt is a signed envelope, and what it is looked up by beside its verdict's tree.
type Receipt struct {
	Envelope string
	Patches  schema.ReceiptPatches
}

// Receipts returns the envelopes whose tree or patch is any of the ids.
func (s *Store) Receipts(ctx context.Context, ids []string) ([]string, error) {
	return list(ctx, s.reads, plainColumn[string], `WITH wanted AS (SELECT value FROM json_each(?) WHERE value != '')
		SELECT envelope FROM receipts WHERE tree IN wanted OR branch_patch IN wanted OR last_patch IN wanted`, asJSON(&ids))
}

// FailedAttempts counts a working tree's verdicts since its last verified one.
func (s *Store) FailedAttempts(ctx context.Context, root string) (int, error) {
	count, err := first(ctx, s.reads, plainColumn[int], `SELECT count(*) FROM verdicts WHERE root = ?1 AND data ->> '$.verdict.subset_passed' IS NULL
		AND id > coalesce((SELECT id FROM verdicts WHERE root = ?1 AND status = ?2 ORDER BY id DESC LIMIT 1), 0)`, root, schema.Verified)
	if err != nil {
		return 0, err
	}
	return *count, nil
}
