//go:build unix

package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	schema "loopllm/shared-schema"
)

// lane is one worktree, where one victim after another works until it is killed.
type lane struct {
	*world
	root   string
	random *mathrand.Rand
}

// errWrong marks a bad answer, which no kill excuses.
var errWrong = errors.New("wrong answer")

// killOne has a victim work until its time is up. An error before then is the product's.
func (l *lane) killOne(ctx context.Context) error {
	victims := []func(context.Context) error{l.agent, l.editor, l.hooks, l.hookWorker}
	work := victims[l.random.IntN(len(victims))]
	life, cancel := context.WithTimeout(ctx, time.Duration(l.random.Float64()*4*float64(l.pace.Load())))
	defer cancel()
	if err := work(life); life.Err() == nil || errors.Is(err, errWrong) {
		return err
	}
	return nil
}

// start starts a victim that is killed when life ends. wait counts the kill, if it found the victim alive.
func (l *lane) start(life context.Context, name string, cmd *exec.Cmd) (wait func() error, err error) {
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("%w: %w", errWrong, err)
	}
	spare := context.AfterFunc(life, func() { _ = cmd.Process.Kill() }) // it may have ended
	return func() error {
		defer spare()
		err := cmd.Wait()
		if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL {
			l.countKill(name)
		}
		return err
	}, nil
}

// edit makes a tree that was never seen before, and returns the verdict that it deserves.
// Broken code is tried on the base, and an edited test is replayed: both in a scratch checkout.
func (l *lane) edit() (schema.Status, error) {
	want, operator, operand := schema.Verified, "+", 1
	switch l.random.IntN(3) {
	case 0:
		want, operator = schema.Failed, "-"
	case 1:
		operand = 2 + l.random.IntN(1000)
	}
	return want, errors.Join(
		write(filepath.Join(l.root, "add.sh"), fmt.Sprintf(source, operator, rand.Text())),
		write(filepath.Join(l.root, "tests", "add_test.sh"), fmt.Sprintf(testScript, operand, operand+1)),
	)
}

// judged edits the tree, asks for a verdict, and holds the store to the answer.
func (l *lane) judged(ask func() (schema.Verdict, error)) error {
	want, err := l.edit()
	if err != nil {
		return err
	}
	began := time.Now()
	verdict, err := ask()
	if err != nil {
		return err
	}
	l.pace.Store(int64(time.Since(began)))
	if verdict.Status != want {
		return fmt.Errorf("%w: want %s, got %+v", errWrong, want, verdict)
	}
	l.promise(verdictKept(l.root, verdict))
	return nil
}
