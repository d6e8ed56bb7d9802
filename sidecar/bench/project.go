package main

import (
	"context"
	"database/sql" //nolint:depguard // the store has no way to make up a history, and should have none
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
)

// size is how much a project has of everything that can grow.
type size struct {
	name                            string
	files, commits, tests, episodes int
}

func smallProject() size { return size{"small", smallRepository, 100, 100, 100} }

func largeProject() size { return size{"large", 100_000, 10_000, 50_000, 100_000} }

// project is a repository with a history in git and in its store. It stands on a
// branch of five verified commits, and its tree is changed.
type project struct {
	size
	*repository
	// check is the check's own command.
	check, db string
}

// project builds a project on first use.
func (l *lab) project(ctx context.Context, of size) (p *project, err error) {
	if l.projects[of] == nil {
		if p, err = l.newProject(ctx, of); err != nil {
			return nil, fmt.Errorf("building the %s project: %w", of.name, err)
		}
		l.projects[of] = p
	}
	return l.projects[of], nil
}

func (l *lab) newProject(ctx context.Context, of size) (p *project, err error) {
	p = &project{size: of}
	if p.check, err = l.recordedTests(of.tests); err != nil {
		return nil, err
	}
	if p.repository, err = l.newRepositoryWithHistory(ctx, of.files, of.commits, "checks:\n  - {name: tests, run: "+p.check+"}\n"); err != nil {
		return nil, err
	}
	var paths schema.Paths
	if _, err := l.loopllm(ctx, p.root, &paths, "paths"); err != nil {
		return nil, err
	}
	p.db = paths.DB
	steps := []string{"sh git tag first $(git rev-list --max-parents=0 HEAD) && git checkout -q -b work", "loopllm verify"}
	for n := range 5 {
		steps = append(steps, fmt.Sprintf("sh echo %d >notes.txt && git add notes.txt && git commit -q -m 'Note step %[1]d'", n), "loopllm verify")
	}
	s := l.newSession(ctx, p)
	defer s.close()
	if err := p.addEpisodes(ctx); err != nil {
		return nil, err
	}
	if err := s.all(append(steps, editTree, startLoopStep, stepLoopStep, endLoopStep, interceptStep)); err != nil {
		return nil, err
	}
	if err := p.multiplyHistory(ctx); err != nil {
		return nil, err
	}
	// Or the first rows would wait for the disk to take all this.
	return p, s.all([]string{"sh sync"})
}

// recordedTests returns a command that prints what `go test -json` would, at once. A
// real runner takes seconds, in which the reading of its output would hide.
// One test in a hundred fails while broken.txt exists.
func (l *lab) recordedTests(count int) (string, error) {
	dir, err := l.newFolder()
	if err != nil {
		return "", err
	}
	const choice = `if [ -e broken.txt ]; then cat "$0.fail"; exit 1; fi; cat "$0.pass"`
	script := filepath.Join(dir, "tests.sh")
	return "sh " + script, errors.Join(
		os.WriteFile(script, []byte(choice), 0o600),
		os.WriteFile(script+".pass", goTestOutput(count, "pass"), 0o600), os.WriteFile(script+".fail", goTestOutput(count, "fail"), 0o600),
	)
}

// goTestOutput has packages of 100 tests. The first of each ends as told.
func goTestOutput(count int, first string) (out []byte) {
	for suite := range count / 100 {
		event := func(action, rest string, args ...any) {
			out = fmt.Appendf(out, `{"Time":"2026-01-02T03:04:05.123456789Z","Action":%q,"Package":"example.test/shop/package%d"%s}`+"\n", action, suite, fmt.Sprintf(rest, args...))
		}
		event("start", "")
		for n := range 100 {
			test, ending := fmt.Sprint("TestTotalOfBasket", suite*100+n), "pass"
			if n == 0 {
				ending = first
			}
			event("run", `,"Test":%q`, test)
			event("output", `,"Test":%q,"Output":"=== RUN   %[1]s\n"`, test)
			event("output", `,"Test":%q,"Output":"--- %s: %[1]s (0.00s)\n"`, test, strings.ToUpper(ending))
			event(ending, `,"Test":%q,"Elapsed":0`, test)
		}
		event("output", `,"Output":"%s\n"`, strings.ToUpper(first))
		event(first, `,"Elapsed":0.01`)
	}
	return out
}

func (p *project) addEpisodes(ctx context.Context) error {
	db, err := store.Open(ctx, p.db)
	if err != nil {
		return err
	}
	defer db.Close()
	random, batch := rand.New(rand.NewPCG(1, 2)), make([]store.IndexedEpisode, min(p.episodes, 1000))
	for first := 0; err == nil && first < p.episodes; first += len(batch) {
		for i := range batch {
			batch[i] = pastEpisode(first+i, random)
		}
		err = db.AddEpisodes(ctx, batch)
	}
	return err
}

// multiplyHistory adds what comes with so many episodes: as many older loops, verdicts
// and prompts, one every five minutes, and a receipt for each commit. They are copies of real ones.
func (p *project) multiplyHistory(ctx context.Context) error {
	db, err := sql.Open("sqlite", p.db+"?_pragma=busy_timeout(30000)")
	if err != nil {
		return err
	}
	defer db.Close()
	const at = `strftime('%Y-%m-%dT%H:%M:%fZ', 'now', (-5 * n) || ' minutes')`
	for _, table := range []struct {
		name, columns, values string
		rows                  int
	}{
		{"loops", "id, root, closed, data, updated_at", "'old' || n, root, 1, data, " + at, p.episodes},
		{"verdicts", "id, root, tree, status, data, recorded_at", "-n, root, hex(randomblob(20)), status, data, " + at, p.episodes},
		{"prompts", "score, session_context, data", "score, session_context, data", p.episodes},
		{"receipts", "id, tree, branch_patch, last_patch, envelope", "-n, hex(randomblob(20)), n, n, envelope", p.commits},
	} {
		if _, err := db.ExecContext(ctx, fmt.Sprintf(`WITH RECURSIVE count(n) AS (SELECT %d UNION ALL SELECT n - 1 FROM count WHERE n > 1)
			INSERT INTO %s (%s) SELECT %s FROM (SELECT * FROM %[2]s LIMIT 1) CROSS JOIN count`, table.rows, table.name, table.columns, table.values)); err != nil {
			return fmt.Errorf("copying %s: %w", table.name, err)
		}
	}
	return nil
}
