// Package board is what an editor window shows of a project, kept up to date,
// and what a person can do from there.
package board

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/workspace"
)

// Window holds the projects that one editor window has open.
type Window struct {
	// Publish is given each board that differs from the last.
	Publish func(schema.Board)
	Finder  *workspace.Finder

	mu       sync.Mutex
	projects map[string]*project
}

// Open returns a folder's board, and follows it until Close.
func (w *Window) Open(ctx context.Context, args schema.OpenArgs) (schema.Board, error) {
	ws, err := w.Finder.Open(ctx, args.Folder)
	if err != nil {
		return schema.Board{}, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	p := w.projects[ws.Root]
	if p == nil {
		p = &project{window: w, touched: make(chan struct{}, 1), ws: ws, unsaved: args.Unsaved}
		if args.Session != "" && json.Unmarshal([]byte(args.Session), &p.opened) != nil {
			return schema.Board{}, errors.New("session must be an earlier board's")
		}
		p.ctx, p.cancel = context.WithCancel(context.WithoutCancel(ctx))
		p.look()
		p.watch(ws)
		p.workers.Go(p.followTree)
		if w.projects == nil {
			w.projects = map[string]*project{}
		}
		w.projects[ws.Root] = p
	}
	return p.refresh(), nil
}

// Close stops following a project.
func (w *Window) Close(root string) {
	w.mu.Lock()
	p := w.projects[root]
	delete(w.projects, root)
	w.mu.Unlock()
	if p != nil {
		p.close()
	}
}

// CloseAll stops following every project, and ends the checks that it started.
func (w *Window) CloseAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range w.projects {
		p.close()
	}
	clear(w.projects)
}

// Touch has a project's tree looked at again.
func (w *Window) Touch(args schema.TouchArgs) {
	if p, _, err := w.project(args.Root); err == nil {
		p.mu.Lock()
		p.unsaved, p.newFolders = args.Unsaved, append(p.newFolders, args.Folders...)
		p.mu.Unlock()
		p.touch()
	}
}

func (w *Window) project(root string) (*project, *workspace.Workspace, error) {
	w.mu.Lock()
	p := w.projects[root]
	w.mu.Unlock()
	if p == nil {
		return nil, nil, fmt.Errorf("the project %q is not open", root)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p, p.ws, nil
}

// repository is project for what needs git.
func (w *Window) repository(root string) (*workspace.Workspace, error) {
	_, ws, err := w.project(root)
	if err != nil {
		return nil, err
	}
	return ws, ws.NeedRepo()
}
