package store

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t *testing.T, path string) *Store {
	t.Helper()
	store, err := Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { store.Close() })
	return store
}

func scratchPath(t *testing.T) string { return filepath.Join(t.TempDir(), "a b?#%é", "store.db") }

func TestANewStoreIsOwnerOnly(t *testing.T) {
	path := scratchPath(t)
	check(t, openAt(t, path).AddLoop(t.Context(), Loop{ID: "a"}))
	for _, file := range []string{filepath.Dir(path), path, path + "-wal", path + "-shm", path + "-bell"} {
		info, err := os.Stat(file)
		check(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
	}
}

func TestStoresThatAreNotOursAreLeftAlone(t *testing.T) {
	build := func(script string) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			db, err := sql.Open("sqlite", path)
			check(t, err)
			_, err = db.Exec(script)
			check(t, err)
			check(t, db.Close())
		}
	}
	for want, prepare := range map[string]func(*testing.T, string){
		"newer release":   build(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = 99", applicationID)),
		"another program": build("CREATE TABLE theirs (a)"),
		"not a database":  func(t *testing.T, path string) { check(t, os.WriteFile(path, bytes.Repeat([]byte("junk"), 99), 0o600)) },
		"Python loopllm": func(t *testing.T, path string) {
			content, err := os.ReadFile(testkit.SharedData(t, "python-store-v5.db"))
			check(t, err)
			check(t, os.WriteFile(path, content, 0o600))
		},
	} {
		t.Run(want, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "store.db")
			prepare(t, path)
			before, _ := os.ReadFile(path)
			if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file changed")
			}
		})
	}
}

func TestAMigrationIsAllOrNothingAndKeepsTheData(t *testing.T) {
	store := openAt(t, scratchPath(t))
	check(t, store.AddLoop(t.Context(), Loop{ID: "a", Goal: "kept"}))
	if err := store.migrate(t.Context(), append(migrations(), "CREATE TABLE next (a); nonsense")); err == nil {
		t.Fatal("a broken migration passed")
	}
	next := append(migrations(), "CREATE TABLE next (a)")
	check(t, store.migrate(t.Context(), next))
	version, err := store.version(t.Context(), len(next))
	check(t, err)
	if loop, err := store.Loop(t.Context(), "a"); err != nil || loop.Goal != "kept" || version != len(next) {
		t.Errorf("version %d, %+v, %v", version, loop, err)
	}
}

func TestUpdatesFromManyConnectionsAreAllKept(t *testing.T) {
	path := scratchPath(t)
	check(t, openAt(t, path).AddLoop(t.Context(), Loop{ID: "a"}))
	var group sync.WaitGroup
	for range 8 {
		store := openAt(t, path)
		group.Go(func() {
			for range 25 {
				if err := store.UpdateLoop(t.Context(), "a", func(loop *Loop) (LoopChange, error) {
					loop.Steps = append(loop.Steps, StepMark{})
					return LoopChange{Step: &Step{}}, nil
				}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	if steps, err := openAt(t, path).Steps(t.Context(), "a"); err != nil || len(steps) != 200 {
		t.Errorf("%d steps, %v", len(steps), err)
	}
}

func TestAWatcherCanReadEveryCommitItIsToldOf(t *testing.T) {
	path := scratchPath(t)
	writer, reader := openAt(t, path), openAt(t, path)
	ctx, cancel := context.WithCancel(t.Context())
	seen, stopped := make(chan int64, 1000), make(chan error)
	go func() {
		stopped <- reader.Watch(ctx, func() {
			run, _ := reader.LastRun(ctx, "root")
			seen <- run.Number
		})
	}()
	<-seen
	for want := range int64(300) {
		check(t, writer.SaveRun(ctx, "root", Run{}, nil, Outputs{}))
		select {
		case got := <-seen:
			if got != want+1 {
				t.Fatalf("told of commit %d, read %d", want+1, got)
			}
		case <-time.After(missedBellPoll / 2):
			t.Fatalf("commit %d rang no bell", want+1)
		}
	}
	cancel()
	check(t, <-stopped)
}

func TestOnlyATreesNewestVerdictCountsAsVerified(t *testing.T) {
	store := openAt(t, scratchPath(t))
	for _, verdict := range []schema.Verdict{
		{Tree: "old", Status: schema.Verified}, {Tree: "new", Status: schema.Verified}, {Tree: "new", Status: schema.Failed},
	} {
		check(t, store.AddVerdict(t.Context(), "root", RecordedVerdict{Verdict: verdict}, Receipt{}, ""))
	}
	if got, err := store.FirstVerified(t.Context(), []string{"unseen", "new", "old"}); got != 2 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
