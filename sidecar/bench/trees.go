package main

import (
	"context"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
)

// treeWork sets up a trial on a repository, and hands it to compare.
type treeWork func(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error)

type compareWithFloor func(ours trial) (comparison, error)

func onCleanTree(files int, work treeWork) measurement { return besideGitStatus(files, false, work) }

func onChangedTree(files int, work treeWork) measurement { return besideGitStatus(files, true, work) }

func besideGitStatus(files int, changing bool, work treeWork) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		repo, err := l.cleanRepository(ctx, files)
		if err != nil {
			return comparison{}, err
		}
		plan := schedule{warmUps: 2, rounds: 40}
		if files >= largeRepository {
			plan.rounds = 10
		}
		if changing {
			plan.beforeRound = func() error { return repo.change(ctx) }
		}
		floor := func() (reading, error) {
			done, err := repo.git(ctx, "status", "--porcelain")
			if err != nil {
				return nil, err
			}
			return took(done.took), expect(done.stdout == repo.status, "git status to print\n"+repo.status, done.stdout)
		}
		return work(ctx, l, repo, func(ours trial) (comparison, error) { return plan.compare(ours, floor) })
	}
}

func snapshot(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error) {
	dir, err := l.newFolder()
	if err != nil {
		return comparison{}, err
	}
	opened, err := git.Open(ctx, repo.root)
	if err != nil {
		return comparison{}, err
	}
	objects, err := opened.Objects(dir)
	if err != nil {
		return comparison{}, err
	}
	return compare(func() (reading, error) {
		began := time.Now()
		taken, err := objects.Snapshot(ctx, func(string) bool { return false })
		got := took(time.Since(began))
		if err != nil {
			return nil, err
		}
		return got, expect(taken.Tree == repo.tree, "tree "+repo.tree, taken)
	})
}

func commandStatus(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error) {
	// A verdict for the changes to make stale.
	if _, err := l.loopllm(ctx, repo.root, &schema.Verdict{}, "verify"); err != nil {
		return comparison{}, err
	}
	return compare(func() (reading, error) {
		var status schema.StatusReport
		done, err := l.loopllm(ctx, repo.root, &status, "status")
		if err != nil {
			return nil, err
		}
		return took(done.took), expect(status.Stale && status.Tree == repo.tree, "a stale verdict and tree "+repo.tree, status)
	})
}

func commandVerify(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error) {
	return compare(func() (reading, error) {
		var verdict schema.Verdict
		done, err := l.loopllm(ctx, repo.root, &verdict, "verify")
		if err != nil {
			return nil, err
		}
		return took(done.took), expectVerified(verdict, repo)
	})
}

func toolVerify(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error) {
	c, err := connect(ctx, l.servers[0], repo.root, l.scratch)
	if err != nil {
		return comparison{}, err
	}
	defer c.close()
	return compare(func() (reading, error) {
		var verdict schema.Verdict
		got, err := c.call("verify", object{}, &verdict)
		if err != nil {
			return nil, err
		}
		return got, expectVerified(verdict, repo)
	})
}

func expectVerified(verdict schema.Verdict, repo *repository) error {
	ranCheck := len(verdict.Checks) == 1 && verdict.Checks[0].Status == schema.CheckPassed
	return expect(verdict.Status == schema.Verified && ranCheck && verdict.Tree == repo.tree, "one check to verify tree "+repo.tree, verdict)
}

func toolLoopStart(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error) {
	// Only the store shows the snapshot that a loop starts from.
	var paths schema.Paths
	if _, err := l.loopllm(ctx, repo.root, &paths, "paths"); err != nil {
		return comparison{}, err
	}
	db, err := store.Open(ctx, paths.DB)
	if err != nil {
		return comparison{}, err
	}
	defer db.Close()
	c, err := connect(ctx, l.servers[0], repo.root, l.scratch)
	if err != nil {
		return comparison{}, err
	}
	defer c.close()
	return compare(func() (reading, error) {
		var started schema.LoopStarted
		got, err := c.call("loop_start", object{"goal": "Fix the rounding of totals"}, &started)
		if err != nil {
			return nil, err
		}
		loop, err := db.Loop(ctx, started.SessionID)
		if err != nil {
			return nil, err
		}
		return got, expect(loop.Start != nil && loop.Start.Tree == repo.tree, "a start at tree "+repo.tree, loop.Start)
	})
}
