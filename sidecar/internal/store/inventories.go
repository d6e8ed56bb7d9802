package store

import (
	"cmp"
	"context"
	"database/sql"

	schema "loopllm/shared-schema"
)

const keptInventories = 40

// Inventory is which tests a check executed.
type Inventory []schema.ExecutedTests

// SaveInventory records what a check executed on a tree.
func (s *Store) SaveInventory(ctx context.Context, tree, checkDigest string, inventory Inventory) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `REPLACE INTO inventories (tree, check_digest, data) VALUES (?, ?, ?)`,
			tree, checkDigest, asJSON(&inventory)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM inventories WHERE id <= last_insert_rowid() - ?`, keptInventories)
		return err
	})
}

// Inventory returns what a check last executed on a tree. It is empty if it never ran there.
func (s *Store) Inventory(ctx context.Context, tree, checkDigest string) (Inventory, error) {
	kept, err := first(ctx, s.reads, bulkColumn[Inventory], `SELECT data FROM inventories WHERE tree = ? AND check_digest = ?`, tree, checkDigest)
	return *cmp.Or(kept, &Inventory{}), err
}
