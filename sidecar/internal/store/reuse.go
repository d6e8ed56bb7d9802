package store

import (
	"context"
	"database/sql"
)

// reusingTx is a transaction for the statements of every loop, which cost more
// to compile than to run. One that is new is compiled for keeps before the next
// transaction: doing so now would open a second connection.
type reusingTx struct {
	*sql.Tx
	store *Store
	// own, if set, has the statements of a long transaction, which compiles them for itself.
	own map[string]*sql.Stmt
}

// writeReusing is write with a reusingTx.
func (s *Store) writeReusing(ctx context.Context, work func(context.Context, reusingTx) error) error {
	for query := range s.uncompiled.Range {
		s.uncompiled.Delete(query)
		if _, err := s.reads.prepare(ctx, query.(string)); err != nil {
			return err
		}
	}
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error { return work(ctx, reusingTx{Tx: tx, store: s}) })
}

// compiled returns nil for a new statement.
func (tx reusingTx) compiled(ctx context.Context, query string) *sql.Stmt {
	if tx.own != nil {
		if tx.own[query] == nil {
			tx.own[query], _ = tx.PrepareContext(ctx, query) // running it uncompiled gives the error again
		}
		return tx.own[query]
	}
	if statement, known := tx.store.reads.statements.Load(query); known {
		return tx.StmtContext(ctx, statement.(*sql.Stmt))
	}
	tx.store.uncompiled.Store(query, true)
	return nil
}

func (tx reusingTx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if statement := tx.compiled(ctx, query); statement != nil {
		return statement.ExecContext(ctx, args...)
	}
	return tx.Tx.ExecContext(ctx, query, args...)
}

func (tx reusingTx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if statement := tx.compiled(ctx, query); statement != nil {
		return statement.QueryContext(ctx, args...)
	}
	return tx.Tx.QueryContext(ctx, query, args...)
}
