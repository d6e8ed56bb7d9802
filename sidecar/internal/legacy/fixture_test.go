package legacy_test

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/legacy"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/workspace"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// oldStore is a store as the Python tool lays it out, still open as by its server.
type oldStore struct {
	path string
	db   *sql.DB
}

const when = "2026-03-04T05:06:07.123456+00:00"

func newOldStore(t *testing.T, path string, version int) oldStore {
	testkit.Must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	old := oldStore{path, testkit.Must(sql.Open("sqlite", path))}
	old.db.SetMaxOpenConns(1)
	t.Cleanup(func() { old.db.Close() })
	old.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
		CREATE TABLE schema_version (version);
		CREATE TABLE episodes (id INTEGER PRIMARY KEY, episode_type DEFAULT 'agent_loop', goal, task_type DEFAULT 'bugfix', model_id DEFAULT 'm',
			summary DEFAULT '', artifact_ref, tags DEFAULT '[]', score_final, steps_used, stop_reason, recorded_at DEFAULT '` + when + `');
		CREATE TABLE observations (id INTEGER PRIMARY KEY, task_type DEFAULT 'bugfix', model_id DEFAULT 'm', data, recorded_at DEFAULT '` + when + `');
		CREATE TABLE prompt_history (id INTEGER PRIMARY KEY, timestamp DEFAULT '` + when + `', prompt_text, quality_score DEFAULT 0.5, specificity,
			constraint_clarity, context_completeness, ambiguity, format_spec, task_type, complexity, route_chosen, word_count, grade, session_context);
		CREATE TABLE learned_weights (id INTEGER PRIMARY KEY, weights, n_updates, last_loss, updated_at);
		CREATE TABLE plans (plan_id PRIMARY KEY, goal, data, created_at, updated_at)`)
	old.exec(`INSERT INTO schema_version VALUES (?)`, version)
	if version >= 6 {
		old.exec(`ALTER TABLE episodes ADD COLUMN commit_sha TEXT`)
	}
	if version >= 7 {
		old.exec(`CREATE VIRTUAL TABLE episodes_fts USING fts5 (goal, summary, tags, content = episodes, content_rowid = id)`)
	}
	return old
}

func (o oldStore) exec(statement string, args ...any) { testkit.Must(o.db.Exec(statement, args...)) }

func (o oldStore) episode(goal string) {
	o.exec(`INSERT INTO episodes (goal, summary, score_final, steps_used, stop_reason) VALUES (?1, 'Goal: ' || ?1, 1.0, 2, 'Goal reached: score=1.000')`, goal)
}

func (o oldStore) weights(specificity float64, updates int) {
	weights := fmt.Sprintf(`{"specificity": %g, "constraint_clarity": %g, "context_completeness": 0.2, "ambiguity": 0.2, "format_spec": 0.15}`, specificity, 0.45-specificity)
	o.exec(`REPLACE INTO learned_weights VALUES (1, ?, ?, 0.02, ?)`, weights, updates, fmt.Sprintf("2026-03-%02dT00:00:00+00:00", updates))
}

// user has a home of their own and a project.
type user struct {
	t      *testing.T
	home   string
	repo   testkit.Folder
	finder *workspace.Finder
}

func newUser(t *testing.T) user {
	u := user{t: t, home: testkit.Must(filepath.EvalSymlinks(t.TempDir())), repo: testkit.NewRepo(t, testkit.Files{"a.txt": "a"})}
	t.Setenv("HOME", u.home)
	t.Setenv("USERPROFILE", u.home)
	u.finder = testkit.Must(workspace.NewFinder(""))
	t.Cleanup(func() { u.finder.Close() })
	return u
}

func (u user) place() workspace.Place {
	return testkit.Must(u.finder.Locate(u.t.Context(), u.repo.Dir))
}

func (u user) ws() *workspace.Workspace {
	return testkit.Must(u.finder.Open(u.t.Context(), u.repo.Dir))
}

func (u user) global(version int) oldStore {
	return newOldStore(u.t, filepath.Join(u.home, ".loopllm", "store.db"), version)
}

func (u user) try(from string) (schema.Migration, error) {
	return legacy.Migrate(u.t.Context(), u.finder, u.place(), from)
}

func (u user) migrate(from string) schema.MigratedStore {
	u.t.Helper()
	done, err := u.try(from)
	if err != nil || len(done.Sources) != 1 {
		u.t.Fatalf("got %+v, %v", done, err)
	}
	return done.Sources[0]
}

func (u user) recall(query string) []schema.Episode {
	return testkit.Must(memory.Recall(u.t.Context(), u.ws().Store, schema.RecallArgs{Query: query, K: 50})).Episodes
}

// files describes each file of a folder.
func files(folder string) (listing string) {
	for _, entry := range testkit.Must(os.ReadDir(folder)) {
		if info := testkit.Must(entry.Info()); !info.IsDir() {
			listing += fmt.Sprintf("%s %v %x\n", entry.Name(), info.ModTime(), sha256.Sum256(testkit.Must(os.ReadFile(filepath.Join(folder, entry.Name())))))
		}
	}
	return listing
}

func wantRows(t *testing.T, got, want schema.MigratedRows) {
	t.Helper()
	if (got.Damage != "") != (want.Damaged > 0) {
		t.Errorf("the damage is %q", got.Damage)
	}
	if got.Damage = ""; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
