package board

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// project follows one working tree and its store.
type project struct {
	window  *Window
	touched chan struct{}
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	// folderWatcher belongs to followTree, and is nil until a folder appears.
	folderWatcher *fsnotify.Watcher

	mu       sync.Mutex
	ws       *workspace.Workspace
	unwatch  context.CancelFunc
	unsaved  []string
	sight    sight
	board    schema.Board
	reminder *time.Timer
	// opened is where the tree stood when the window opened.
	opened store.Moment
	// newFolders wait to be watched.
	newFolders []string
	// deaf says why some changes go unheard.
	deaf error
}

func (p *project) close() {
	p.cancel()
	p.workers.Wait()
}

// touch asks for another look at the tree.
func (p *project) touch() {
	select {
	case p.touched <- struct{}{}:
	default:
	}
}

// watch follows a workspace's store and the approvals, in place of any earlier one's.
func (p *project) watch(ws *workspace.Workspace) {
	ctx, cancel := context.WithCancel(p.ctx)
	p.mu.Lock()
	if p.unwatch != nil {
		p.unwatch()
	}
	p.unwatch, p.deaf = cancel, nil
	p.mu.Unlock()
	p.workers.Go(func() {
		approvals := ws.Home.Approvals()
		if err := cmp.Or(os.MkdirAll(approvals, 0o700), ws.Store.Watch(ctx, func() { p.refresh() }, approvals)); err != nil && ctx.Err() == nil {
			p.turnDeaf("the store", err)
		}
	})
}

func (p *project) turnDeaf(to string, err error) {
	p.mu.Lock()
	p.deaf = fmt.Errorf("cannot follow %s: %w", to, err)
	p.mu.Unlock()
	p.refresh()
}
