package main

import (
	"context"
	"time"

	"loopllm/sidecar/internal/git"
)

// besideGitStatus sets up a trial on a project whose tree is clean, or changes before each round.
func besideGitStatus(of size, changing bool, setUp func(context.Context, *lab, *project) (trial, error)) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		p, err := l.project(ctx, of)
		if err != nil {
			return comparison{}, err
		}
		ours, err := setUp(ctx, l, p)
		if err != nil {
			return comparison{}, err
		}
		plan := schedule{warmUps: 2, rounds: 40, least: 9, patience: time.Second}
		if changing {
			plan.beforeRound = func() error { return p.change(ctx) }
		}
		if err := p.restore(ctx); err != nil {
			return comparison{}, err
		}
		return plan.compare(ours, func() (reading, error) {
			done, err := p.git(ctx, "status", "--porcelain")
			if err != nil {
				return nil, err
			}
			return took(done.took), expect(done.stdout == p.status, "git status to print\n"+p.status, done.stdout)
		})
	}
}

func snapshot(ctx context.Context, l *lab, p *project) (trial, error) {
	dir, err := l.newFolder()
	if err != nil {
		return nil, err
	}
	opened, err := git.Open(ctx, p.root)
	if err != nil {
		return nil, err
	}
	objects, err := opened.Objects(dir)
	return func() (reading, error) {
		began := time.Now()
		taken, err := objects.Snapshot(ctx, func(string) bool { return false })
		got := took(time.Since(began))
		if err != nil {
			return nil, err
		}
		return got, expect(taken.Tree == p.tree, "tree "+p.tree, taken)
	}, err
}
