package legacy_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/legacy"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/workspace"
)

type rows = schema.MigratedRows

func TestARealStore(t *testing.T) {
	sample := testkit.Must(os.ReadFile(testkit.SharedData(t, "python-store-v5.db")))
	u, path := newUser(t), filepath.Join(t.TempDir(), "old store #1?.db")
	testkit.Must(0, os.WriteFile(path, sample, 0o400))
	before := files(filepath.Dir(path))
	got := u.migrate(path)
	wantRows(t, got.Episodes, rows{Imported: 8})
	wantRows(t, got.Observations, rows{Imported: 8})
	wantRows(t, got.Prompts, rows{Imported: 3})
	wantRows(t, got.Weights, rows{Imported: 1})
	wantRows(t, got.Plans, rows{Imported: 2})
	if files(filepath.Dir(path)) != before {
		t.Error("the old store's folder changed")
	}
	if found := u.recall("sql migration order"); found[0].Goal != "fix sql migration order" || found[0].StopReason != schema.StopPlateau {
		t.Errorf("recalled %+v", found[0])
	}
	history := testkit.Must(prompt.History(t.Context(), u.ws().Store, schema.HistoryArgs{})).History
	if last := history[2]; last.PromptPreview != "write me some code" || last.Score != 0.382 || last.Dimensions.Specificity != 0.7 {
		t.Errorf("the oldest prompt is %+v", last)
	}
	if weights := testkit.Must(prompt.Weights(t.Context(), u.ws().Store)); math.Abs(weights.Weights.FormatSpec-0.14809) > 1e-5 || weights.NUpdates != 1 {
		t.Errorf("the weights are %+v", weights)
	}
}

func TestEpisodesAreTestimony(t *testing.T) {
	for version := 5; version <= 7; version++ {
		u := newUser(t)
		u.global(version).episode("repair the websocket handshake")
		if got := u.migrate(""); got.Schema != version {
			t.Errorf("schema %d, want %d", got.Schema, version)
		}
		found, db := u.recall("websocket"), u.ws().Store
		if len(found) != 1 {
			t.Fatalf("recalled %+v", found)
		}
		if e := found[0]; !e.Testimony || e.Status != schema.Unverified || e.Converged || e.StopReason != schema.StopEnded || e.RecordedAt != "2026-03-04T05:06:07.123Z" {
			t.Errorf("recalled %+v", e)
		}
		if similar := testkit.Must(memory.Similar(t.Context(), db, "websocket handshake")); !strings.HasPrefix(similar[0].Summary, "Testimony") {
			t.Errorf("a new loop is shown %+v", similar)
		}
		if len(u.recall("python"))+len(testkit.Must(db.TaskTypes(t.Context())))+len(testkit.Must(db.LatestEpisodes(t.Context(), 5))) > 0 {
			t.Error("the mark is searched, or testimony is counted with this project's loops")
		}
	}
}

func TestEachRowIsTakenOnce(t *testing.T) {
	u := newUser(t)
	old := u.global(5)
	old.episode("same goal")
	old.episode("same goal")
	old.exec(`INSERT INTO observations (data) VALUES ('{"scores": [0.2, 0.9], "converged": true, "quality_threshold": 0.8}')`)
	old.exec(`INSERT INTO prompt_history (prompt_text) VALUES ('first prompt')`)
	standing := func() legacy.Standing {
		return testkit.Must(legacy.Examine(t.Context(), u.finder, u.place(), old.path))
	}
	if testkit.Must(os.Stat(old.path+"-wal")).Size() == 0 || standing() != legacy.NotImported {
		t.Fatal("the rows should be in the log, and not imported")
	}
	before := files(filepath.Dir(old.path))
	wantRows(t, u.migrate("").Episodes, rows{Imported: 2})
	if files(filepath.Dir(old.path)) != before || standing() != legacy.UpToDate {
		t.Error("the old store's folder changed, or it is not known to be imported")
	}

	testkit.Must(prompt.Clear(t.Context(), u.ws(), ""))
	old.episode("a later goal")
	if standing() != legacy.ChangedSince {
		t.Error("the later episode went unnoticed")
	}
	old.exec(`ALTER TABLE episodes ADD COLUMN commit_sha DEFAULT 'abc'; UPDATE schema_version SET version = 6`)
	moved := t.TempDir()
	old.exec(`VACUUM INTO ?`, filepath.Join(moved, "store.db"))
	got := u.migrate(moved)
	wantRows(t, got.Episodes, rows{Imported: 1, Known: 2})
	wantRows(t, got.Observations, rows{Known: 1})
	wantRows(t, got.Prompts, rows{Known: 1})
	priors := testkit.Must(memory.Priors(t.Context(), u.ws().Store, schema.ReportArgs{}))
	if len(priors) != 1 || priors[0].Artifact != schema.ArtifactText || priors[0].TotalCalls != 1 || len(u.recall("goal")) != 3 {
		t.Errorf("learned %+v", priors)
	}
}

func TestOldLocationsAreFound(t *testing.T) {
	u := newUser(t)
	if done := testkit.Must(u.try("")); len(done.Sources) > 0 || files(u.home) != "" {
		t.Fatalf("got %+v", done)
	}
	const origin = "git@example.invalid:Team/Project.git"
	u.repo.Git("remote", "add", "origin", origin)
	t.Setenv("LOOPLLM_PROJECT", " named ")
	in := func(home, identity string) string {
		sum := sha256.Sum256([]byte(identity))
		return filepath.Join(u.home, home, "projects", fmt.Sprintf("%x", sum)[:12], "store.db")
	}
	want := []string{
		in(".loopllm", "named"), in(".loopllm", origin), in(".cdv", u.place().Root),
		filepath.Join(u.home, ".loopllm", "store.db"), filepath.Join(u.home, ".cdv", "store.db"),
	}
	for _, path := range append(want, in(".loopllm", "another project")) {
		newOldStore(t, path, 6).episode("copied by the old migration")
	}
	var got []string
	for _, from := range testkit.Must(u.try("")).Sources {
		got = append(got, from.Path)
	}
	if !slices.Equal(got, want) || len(u.recall("copied")) != 1 {
		t.Errorf("got %q, want %q and one episode", got, want)
	}
}

func TestLearnedWeightsStay(t *testing.T) {
	u := newUser(t)
	old := u.global(5)
	specificity := func() float64 { return testkit.Must(prompt.Weights(t.Context(), u.ws().Store)).Weights.Specificity }
	old.weights(0.3, 1)
	wantRows(t, u.migrate("").Weights, rows{Imported: 1})
	old.weights(0.44, 3)
	wantRows(t, u.migrate("").Weights, rows{Imported: 1})
	if specificity() != 0.35 {
		t.Errorf("%g is not the nearest weight that is allowed", specificity())
	}
	old.weights(0.2, 2)
	wantRows(t, u.migrate("").Weights, rows{Known: 1})

	testkit.Must(prompt.Record(t.Context(), u.ws(), "fix parse() in a.txt"))
	learned := testkit.Must(prompt.Rate(t.Context(), u.ws().Store, schema.FeedbackArgs{Rating: 1})).WeightUpdate
	old.weights(0.2, 9)
	wantRows(t, u.migrate("").Weights, rows{Kept: 1})
	if specificity() != learned.Weights.Specificity {
		t.Error("learned weights were replaced")
	}
}

func TestAPlanFollowsTheOldStoreUntilItIsWorkedOn(t *testing.T) {
	u := newUser(t)
	old, plans := u.global(5), plan.New(u.finder)
	defer plans.Close()
	save := func(day int, first string) {
		data := `{"plan_id": "9ec6", "goal": "ship", "confidence_threshold": 0.72, "created_at": 1798880408.07, "tasks": [
			{"id": "t1", "title": "writer", "status": "` + first + `", "prompt_score": null, "output_score": 0.9}, {"id": "t2", "title": "docs", "status": "pending"}]}`
		old.exec(`REPLACE INTO plans VALUES ('9ec6', 'ship', ?, ?, ?)`, data, when, fmt.Sprintf("2026-04-%02dT00:00:00+00:00", day))
	}
	save(1, "in_progress")
	wantRows(t, u.migrate("").Plans, rows{Imported: 1})
	wantRows(t, u.migrate("").Plans, rows{Known: 1})
	save(2, "done")
	wantRows(t, u.migrate("").Plans, rows{Imported: 1})
	if next := testkit.Must(plans.Next(t.Context(), schema.PlanNextArgs{PlanID: "9ec6"})); next.ID != "t2" {
		t.Errorf("got %+v", next)
	}
	save(3, "failed")
	wantRows(t, u.migrate("").Plans, rows{Kept: 1})
	if got := testkit.Must(plans.Get(t.Context(), "9ec6")).Tasks; len(got) != 2 || got[0].Status != schema.PlanTaskDone || got[0].Evidence != schema.EvidenceImported {
		t.Errorf("got %+v", got)
	}
}

func TestTasksKeepTheIdsThatAgentsGaveThem(t *testing.T) {
	u := newUser(t)
	data := `{"plan_id": "9ec6", "goal": "ship", "tasks": [{"id": 1, "title": "a"}, {"id": "1", "title": "b"}, {"id": null, "title": "c"}, {"id": 1.5, "title": "d"}]}`
	u.global(5).exec(`INSERT INTO plans VALUES ('9ec6', 'ship', ?1, ?2, ?2)`, data, when)
	wantRows(t, u.migrate("").Plans, rows{Imported: 1})
	var ids []string
	for _, task := range testkit.Must(plan.New(u.finder).Get(t.Context(), "9ec6")).Tasks {
		ids = append(ids, task.ID)
	}
	if got := strings.Join(ids, " "); got != "1 node-2 node-3 1.5" {
		t.Errorf("got %s", got)
	}
}

func TestSecretsAreLeftBehind(t *testing.T) {
	u, key := newUser(t), "ghp_"+strings.Repeat("a1B2c3", 6)
	old := u.global(5)
	old.exec(`INSERT INTO episodes (goal, summary, tags, task_type, model_id) VALUES (?1, ?1, json_array(?1), ?1, ?1)`, "rotate "+key)
	old.exec(`INSERT INTO prompt_history (prompt_text, session_context, task_type) VALUES (?1, ?1, ?1)`, "rotate "+key)
	old.exec(`INSERT INTO observations (task_type, data) VALUES (?, '{"scores": [1]}')`, key)
	old.exec(`INSERT INTO plans (data, updated_at) VALUES (json_object('plan_id', 'p', 'goal', ?1,
		'tasks', json_array(json_object('title', ?1, 'description', ?1, 'metadata', json_object('notes', json_array(?1))))), ?2)`, "rotate "+key, when)
	if got := u.migrate(""); got.Episodes.Imported+got.Prompts.Imported+got.Observations.Imported+got.Plans.Imported != 4 {
		t.Fatalf("got %+v", got)
	}
	for _, path := range testkit.Must(filepath.Glob(u.place().DB + "*")) {
		if strings.Contains(strings.ToLower(string(testkit.Must(os.ReadFile(path)))), strings.ToLower(key[4:])) {
			t.Errorf("%s holds the secret", path)
		}
	}
}

func TestDamagedRowsAreSkipped(t *testing.T) {
	u := newUser(t)
	old := u.global(5)
	old.exec(`INSERT INTO episodes (goal, tags, score_final, recorded_at) VALUES
		('bad tags', '["a"', 1, ?1), ('bad score', '[]', 'high', ?1), ('endless score', '[]', 1e999, ?1), ('bad time', '[]', 1, 'Tuesday'), ('', '[]', 1, ?1),
		(CAST('sound ' || x'ff' AS BLOB), NULL, NULL, '2026-03-04 05:06:07')`, when)
	old.exec(`INSERT INTO observations (data) VALUES ('{"scores": [NaN]}'), ('{"scores": []}'), ('{"scores": [7]}'), ('[]'), (NULL), ('{"scores": [0.5]}')`)
	old.exec(`INSERT INTO prompt_history (prompt_text, quality_score) VALUES (' ', 0.5), ('too good', 1.5), ('sound', 1)`)
	old.exec(`INSERT INTO learned_weights VALUES (1, '{"specificity": 1}', 1, 0, ?)`, when)
	old.exec(`INSERT INTO plans (data, updated_at) VALUES ('{"plan_id": "p", "goal": "no tasks"}', ?1), ('{"tasks": 3}', ?1),
		('{"plan_id": "q", "goal": "an endless date", "created_at": 1e15, "tasks": [{"title": "a"}]}', ?1)`, when)
	got := u.migrate("")
	wantRows(t, got.Plans, rows{Damaged: 3})
	wantRows(t, got.Episodes, rows{Imported: 1, Damaged: 5})
	wantRows(t, got.Observations, rows{Imported: 1, Damaged: 5})
	wantRows(t, got.Prompts, rows{Imported: 1, Damaged: 2})
	wantRows(t, got.Weights, rows{Damaged: 1})
}

func TestAnyValueInAnyColumn(t *testing.T) {
	u, random := newUser(t), rand.New(rand.NewPCG(1, 2))
	old := u.global(5)
	values := []any{nil, "", "words", when, -1, 0, 0.5, 1e300, []byte{0, 255}, "[]", `["a", 1]`, "{}", `{"scores": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]}`}
	const count = 200
	for range count {
		old.exec(`INSERT INTO episodes (goal) VALUES ('goal'); INSERT INTO prompt_history (prompt_text) VALUES ('text');
			INSERT INTO observations (data) VALUES ('{"scores": [1]}')`)
		for _, table := range []string{"episodes", "observations", "prompt_history"} {
			var columns string
			testkit.Must(0, old.db.QueryRow(`SELECT group_concat(name) FROM pragma_table_info(?) WHERE name != 'id'`, table).Scan(&columns))
			names := strings.Split(columns, ",")
			old.exec(fmt.Sprintf(`UPDATE %[1]s SET %s = ? WHERE id = (SELECT max(id) FROM %[1]s)`, table, names[random.IntN(len(names))]), values[random.IntN(len(values))])
		}
	}
	first, second := u.migrate(""), u.migrate("")
	for _, pair := range [][2]rows{{first.Episodes, second.Episodes}, {first.Observations, second.Observations}, {first.Prompts, second.Prompts}} {
		if pair[0].Imported == 0 || pair[0].Damaged == 0 || pair[0].Imported+pair[0].Damaged != count {
			t.Errorf("got %+v", pair[0])
		}
		wantRows(t, pair[1], rows{Known: pair[0].Imported, Damaged: pair[0].Damaged})
	}
	testkit.Must(prompt.Stats(t.Context(), u.ws().Store, count))
	testkit.Must(memory.Priors(t.Context(), u.ws().Store, schema.ReportArgs{}))
}

func TestABrokenPageImportsNothing(t *testing.T) {
	u := newUser(t)
	old := u.global(5)
	old.episode("read before the damage")
	var page, size int
	testkit.Must(0, old.db.QueryRow(`SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'prompt_history'`).Scan(&page, &size))
	old.db.Close()
	content := testkit.Must(os.ReadFile(old.path))
	clear(content[(page-1)*size : page*size])
	testkit.Must(0, os.WriteFile(old.path, content, 0o600))
	if _, err := u.try(""); err == nil || !strings.Contains(err.Error(), "nothing was imported") || workspace.Remedy(err) != "" || len(u.recall("damage")) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeImportedIsNamed(t *testing.T) {
	u, folder := newUser(t), testkit.NewFolder(t, testkit.Files{"notes.txt": strings.Repeat("words ", 100), "empty.db": ""})
	for path, want := range map[string]string{
		folder.Path("absent.db"):                    "absent.db",
		folder.Path("notes.txt"):                    "not a database",
		folder.Path("empty.db"):                     "not a store of the Python",
		newOldStore(t, folder.Path("4.db"), 4).path: "schema 4",
		newOldStore(t, folder.Path("8.db"), 8).path: "schema 8",
	} {
		if _, err := u.try(path); err == nil || !strings.Contains(err.Error(), want) || workspace.Remedy(err) != "" {
			t.Errorf("%s gave %v", path, workspace.Explain(err))
		}
	}
	old := newOldStore(t, filepath.Join(t.TempDir(), "custom.db"), 5)
	before := files(filepath.Dir(old.path))
	u.finder = testkit.Must(workspace.NewFinder(old.path))
	for _, from := range []string{"", old.path} {
		if _, err := u.try(from); err == nil || !strings.Contains(err.Error(), "drop --db") || files(filepath.Dir(old.path)) != before {
			t.Errorf("into itself gave %v", err)
		}
	}
}
