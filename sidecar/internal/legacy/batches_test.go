package legacy_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/legacy"
	"loopllm/sidecar/internal/testkit"
)

func TestALongImportCommitsAsItGoesAndCanBeResumed(t *testing.T) {
	const count = 12000
	u := newUser(t)
	u.global(5).exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) INSERT INTO episodes (goal) SELECT 'goal' FROM n`, count)
	place, db := u.place(), u.ws().Store
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
			if found, _ := db.Episodes(ctx, []int{1}); len(found) > 0 {
				interrupt()
			}
		}
	}()
	if _, err := legacy.Migrate(ctx, u.finder, place, ""); err == nil || !strings.Contains(err.Error(), "another run goes on") {
		t.Fatalf("got %v", err)
	}
	got := u.migrate("").Episodes
	if got.Known == 0 || got.Imported == 0 || got.Known+got.Imported != count || len(testkit.Must(db.Episodes(t.Context(), []int{count, count + 1}))) != 1 {
		t.Errorf("got %+v", got)
	}
}
