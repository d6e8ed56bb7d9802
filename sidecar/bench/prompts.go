package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/workspace"
)

const (
	kilobyte    = 1 << 10
	longHistory = 100_000
)

// bugReport never repeats a paragraph.
func bugReport(size int) string {
	var text strings.Builder
	for n := 0; text.Len() < size; n++ {
		fmt.Fprintf(&text, "When the basket has more than %d items, checkout_total() in shop/basket%[1]d.py rounds each line before it adds the tax, "+
			"so the invoice is a cent short. It should round once, at the end.\n\n```\n>>> checkout_total(basket, rate=0.%[1]d)\nValueError: bad total\n```\n", n)
	}
	return text.String()[:size]
}

// scoring times the removal of secrets and the gauge, beside the same bytes as many prompts of 1 KB.
func scoring(size, pieces int) measurement {
	repeated := func(text string, times int) trial {
		return func() (reading, error) {
			var scored schema.PromptScore
			began := time.Now()
			for range times {
				scored = gauge.Score(secret.Redact(text), gauge.DefaultWeights(), nil)
			}
			return took(time.Since(began)), expect(scored.Route == schema.RouteRefine && scored.WordCount > len(text)/10, "every word of a clear prompt", scored)
		}
	}
	return func(context.Context, *lab) (comparison, error) {
		trials := []trial{repeated(bugReport(size), 1)}
		if pieces > 0 {
			trials = append(trials, repeated(bugReport(kilobyte), pieces))
		}
		return schedule{warmUps: 3, rounds: 21 + 1000*kilobyte/size}.compare(trials...)
	}
}

const benchPrompt = "add retry with backoff to download(); raise after 3 tries"

func intercept(c *client) (reading, error) {
	var routed struct {
		Route   string
		Quality schema.PromptQuality
	}
	got, err := c.call("intercept", object{"prompt": benchPrompt}, &routed)
	if err != nil {
		return nil, err
	}
	return got, expect(routed.Route != "" && routed.Quality.WordCount == 10, "a routed prompt", routed)
}

// fill gives the store under a home that many prompts.
type fill func(ctx context.Context, home, dir string, prompts int) error

func fillOurs(ctx context.Context, home, dir string, prompts int) error {
	finder := workspace.NewFinderAt(filepath.Join(home, ".loopllm"))
	defer finder.Close()
	ws, err := finder.Open(ctx, dir)
	if err != nil {
		return err
	}
	last, err := prompt.Last(ctx, ws.Store)
	if err != nil || last == nil {
		return fmt.Errorf("the server's prompt is not in %s: %w", ws.DB, err)
	}
	for n := 1; n < prompts && err == nil; n++ {
		_, err = ws.Store.AddPrompt(ctx, *last)
	}
	return err
}

// fillPeer copies the one prompt in both places where the Python tool keeps it. Logging them all would take hours.
func fillPeer(ctx context.Context, home, _ string, prompts int) error {
	const script = `import json, pathlib, sqlite3, sys
folder, count = pathlib.Path(sys.argv[1]), int(sys.argv[2])
feed = folder / "prompt_history.json"
feed.write_text(json.dumps(json.loads(feed.read_text()) * count, indent=2))
db = sqlite3.connect(folder / "store.db")
row = db.execute("SELECT * FROM prompt_history").fetchone()
db.executemany("INSERT INTO prompt_history VALUES (NULL" + ", ?" * len(row[1:]) + ")", [row[1:]] * (count - 1))
db.commit()`
	_, err := execute(command(ctx, home, "python3", "-c", script, filepath.Join(home, ".loopllm"), fmt.Sprint(prompts)))
	return err
}

// withHistory starts a server in a repository, with that many prompts logged.
func withHistory(ctx context.Context, l *lab, argv []string, fill fill, prompts int) (*client, error) {
	repo, err := l.plainRepository(ctx)
	if err != nil {
		return nil, err
	}
	home, err := l.newFolder()
	if err != nil {
		return nil, err
	}
	c, err := connect(ctx, argv, repo.root, home)
	if err != nil || prompts == 0 {
		return c, err
	}
	if _, err = intercept(c); err == nil {
		err = fill(ctx, home, repo.root, prompts)
	}
	if err != nil {
		c.close()
	}
	return c, err
}

func besidePeer(prompts, rounds int) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		var trials []trial
		for i, argv := range l.servers {
			c, err := withHistory(ctx, l, argv, []fill{fillOurs, fillPeer}[i], prompts)
			if err != nil {
				return comparison{}, err
			}
			defer c.close()
			trials = append(trials, func() (reading, error) { return intercept(c) })
		}
		return schedule{warmUps: 3, rounds: rounds}.compare(trials...)
	}
}

func interceptAsHistoryGrows(ctx context.Context, l *lab) (comparison, error) {
	var trials []trial
	for _, prompts := range []int{longHistory, 100} {
		c, err := withHistory(ctx, l, l.servers[0], fillOurs, prompts)
		if err != nil {
			return comparison{}, err
		}
		defer c.close()
		trials = append(trials, func() (reading, error) { return intercept(c) })
	}
	return schedule{warmUps: 10, rounds: 101}.compare(trials...)
}
