package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"go.lsp.dev/jsonrpc2"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
)

// editor is a window on one repository.
type editor struct {
	sidecar *exec.Cmd
	stdin   io.Closer
	conn    jsonrpc2.Conn
	root    schema.RootArgs
	boards  chan schema.Board
}

func (l *lab) openEditor(ctx context.Context, root string) (*editor, error) {
	e := &editor{sidecar: command(ctx, root, l.binary, "rpc"), root: schema.RootArgs{Root: root}, boards: make(chan schema.Board, 64)}
	stdin, errIn := e.sidecar.StdinPipe()
	stdout, errOut := e.sidecar.StdoutPipe()
	if err := errors.Join(errIn, errOut, e.sidecar.Start()); err != nil {
		return nil, err
	}
	e.stdin, e.conn = stdin, jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{stdout, stdin}))
	e.conn.Go(ctx, func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		if request.IsCall() {
			return schema.Answer{Yes: true}, nil
		}
		var board schema.Board
		err := jsonrpc2.DefaultCodec.Unmarshal(request.Params(), &board)
		select {
		case e.boards <- board:
		default: // nobody awaits them
		}
		return nil, err
	})
	if _, err := e.conn.Call(ctx, "project/open", schema.OpenArgs{Folder: root}, nil); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *editor) close() {
	e.stdin.Close()
	_ = e.sidecar.Wait() // its answers have been checked
}

// await gives up well before the sidecar's slow poll would hide a lost notification.
func (e *editor) await(what string, holds func(schema.Board) bool) error {
	for lost := time.After(3 * time.Second); ; {
		select {
		case board := <-e.boards:
			if holds(board) {
				return nil
			}
		case <-lost:
			return fmt.Errorf("no notification of %s", what)
		}
	}
}

// commitToNotification commits from this process to a project that shows a verdict and 20 loops. One lost notification is an error.
func commitToNotification(ctx context.Context, l *lab) (comparison, error) {
	repo, err := l.plainRepository(ctx)
	if err != nil {
		return comparison{}, err
	}
	var paths schema.Paths
	_, errPaths := l.loopllm(ctx, repo.root, &paths, "paths")
	_, errVerify := l.loopllm(ctx, repo.root, &schema.Verdict{}, "verify")
	db, err := store.Open(ctx, paths.DB)
	if err = errors.Join(errPaths, errVerify, err); err != nil {
		return comparison{}, err
	}
	defer db.Close()
	e, err := l.openEditor(ctx, repo.root)
	if err != nil {
		return comparison{}, err
	}
	defer e.close()
	commits := 0
	return schedule{warmUps: 20, rounds: 10_000}.compare(func() (reading, error) {
		commits++
		loop, began := store.Loop{ID: fmt.Sprint("bench", commits), Root: repo.root, Goal: "Fix the totals", End: &store.LoopEnd{}}, time.Now()
		if err := db.AddLoop(ctx, loop); err != nil {
			return nil, err
		}
		err := e.await(loop.ID, func(board schema.Board) bool { return len(board.Loops) > 0 && board.Loops[0].ID == loop.ID })
		return took(time.Since(began)), err
	})
}

// idleSidecar is the processor time of a sidecar that stays open, beside that of one that closes at once.
func idleSidecar(idle time.Duration) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		repo, err := l.plainRepository(ctx)
		if err != nil {
			return comparison{}, err
		}
		openFor := func(stay time.Duration) trial {
			return func() (reading, error) {
				e, err := l.openEditor(ctx, repo.root)
				if err != nil {
					return nil, err
				}
				time.Sleep(stay)
				e.close()
				return took(e.sidecar.ProcessState.UserTime() + e.sidecar.ProcessState.SystemTime()), nil
			}
		}
		return schedule{rounds: 1}.compare(openFor(idle), openFor(0))
	}
}

// firstAnswers runs from the sidecar's start to all that the first paint needs.
func firstAnswers(ctx context.Context, l *lab, p *project) (trial, error) {
	return func() (reading, error) {
		began := time.Now()
		e, err := l.openEditor(ctx, p.root)
		if err != nil {
			return nil, err
		}
		defer e.close()
		var dashboard schema.Dashboard
		if _, err := e.conn.Call(ctx, "dashboard/get", e.root, &dashboard); err != nil {
			return nil, err
		}
		return took(time.Since(began)), expect(dashboard.Episodes >= p.episodes, "every episode", dashboard.Episodes)
	}, nil
}
