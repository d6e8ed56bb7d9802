package legacy

import (
	"context"
	"fmt"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/store"
)

// Rows are committed a batch at a time, each with the marks that keep it from being taken again.
const (
	batchRows = 4000
	// turn is left to other writers after a full batch. SQLite has them try again every 100 ms.
	turn = 150 * time.Millisecond
)

// migration is the import of one old store.
type migration struct {
	db    *store.Store
	plans plan.Converter
	from  source
	// into is the transaction that is open.
	into store.Importer
}

func (m *migration) tables(taken *schema.MigratedStore) []table {
	return []table{
		{"episodes", &taken.Episodes, reading(m.episode)},
		{"observations", &taken.Observations, reading(m.observation)},
		{"prompt_history", &taken.Prompts, reading(m.prompt)},
		{"learned_weights", &taken.Weights, reading(m.weights)},
		{"plans", &taken.Plans, reading(m.plan)},
	}
}

// readThrough finds a broken page before anything is written.
func (s source) readThrough(ctx context.Context) error {
	for _, each := range new(migration).tables(new(schema.MigratedStore)) {
		if err := s.Rows(ctx, each.name, func(map[string]any) error { return nil }); err != nil {
			return fmt.Errorf("%s: %w", each.name, err)
		}
	}
	return nil
}

func (m *migration) run(ctx context.Context) (schema.MigratedStore, error) {
	taken := schema.MigratedStore{Path: m.from.path, Schema: m.from.Schema}
	for _, each := range m.tables(&taken) {
		if err := m.takeTable(ctx, each); err != nil {
			return taken, fmt.Errorf("%s: %w", each.name, err)
		}
	}
	return taken, m.db.Import(ctx, func(ctx context.Context, into store.Importer) error {
		return into.Mark(ctx, fingerprint("store", m.from.path), m.from.Stamp)
	})
}

func (m *migration) takeTable(ctx context.Context, from table) error {
	var batch []map[string]any
	if err := m.from.Rows(ctx, from.name, func(row map[string]any) error {
		if batch = append(batch, row); len(batch) < batchRows {
			return nil
		}
		err := m.commit(ctx, from, batch)
		batch = nil
		time.Sleep(turn)
		return err
	}); err != nil {
		return err
	}
	return m.commit(ctx, from, batch)
}

func (m *migration) commit(ctx context.Context, from table, batch []map[string]any) error {
	return m.db.Import(ctx, func(ctx context.Context, into store.Importer) error {
		m.into = into
		for _, row := range batch {
			if err := m.take(ctx, from, row); err != nil {
				return err
			}
		}
		return nil
	})
}
