package board

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// sight is all that takes git to know, as of the last look.
type sight struct {
	now    store.Moment
	policy verify.Policy
	// edited means that files have been changed since the window opened, saved or not.
	edited  bool
	problem error
}

func (p *project) touch() {
	select {
	case p.touched <- struct{}{}:
	default:
	}
}

// followTree rests for twice as long as each look took, so that a busy build cannot keep git running.
func (p *project) followTree() {
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-p.touched:
		}
		began := time.Now()
		p.relocate()
		p.look()
		p.refresh()
		select {
		case <-p.ctx.Done():
		case <-time.After(2 * time.Since(began)):
		}
	}
}

// relocate follows the project to another store, as after git init or a first remote.
func (p *project) relocate() {
	old := p.ws // only this goroutine writes it
	ws, err := p.window.Finder.Open(p.ctx, old.Root)
	if err != nil || ws.Root != old.Root || ws.DB == old.DB && ws.Project == old.Project && (ws.Repo == nil) == (old.Repo == nil) {
		return
	}
	p.mu.Lock()
	p.ws, p.opened.Tree = ws, "" // that snapshot stayed with the old project
	p.mu.Unlock()
	p.watch(ws)
}

func (p *project) look() {
	p.mu.Lock()
	ws, opened, unsaved, seen := p.ws, p.opened, p.unsaved, sight{edited: p.sight.edited}
	p.mu.Unlock()
	if ws.Repo != nil {
		seen.problem = seen.take(p.ctx, ws, &opened, unsaved)
	}
	p.mu.Lock()
	p.opened, p.sight = opened, seen
	p.mu.Unlock()
}

func (s *sight) take(ctx context.Context, ws *workspace.Workspace, opened *store.Moment, unsaved []string) (err error) {
	wasBusy := verify.Busy(ws)
	if s.now, err = verify.Glance(ctx, ws); err != nil {
		s.now.Tree = ""
		return err
	}
	if opened.Tree == "" {
		*opened = s.now
	}
	// A run's outputs are known only when it ends.
	if !wasBusy && !verify.Busy(ws) {
		if s.edited, err = wasEdited(ctx, ws, *opened, s.now, unsaved); err != nil {
			*opened = s.now // its snapshot has been cleared away
		}
	}
	s.policy, err = verify.ReadPolicy(ctx, ws.Place)
	return err
}

func wasEdited(ctx context.Context, ws *workspace.Workspace, opened, now store.Moment, unsaved []string) (bool, error) {
	edited, err := verify.Edited(ctx, ws, opened, now)
	if err != nil {
		return false, err
	}
	var inside []string
	for _, path := range unsaved {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && workspace.Inside(ws.Root, folder) != "" {
			inside = append(inside, workspace.Inside(ws.Root, filepath.Join(folder, filepath.Base(path))))
		}
	}
	// Git refuses a path in a submodule, whose files count.
	if counted, err := ws.Repo.WithoutIgnored(ctx, inside); err == nil {
		inside = counted
	}
	// The editor itself writes these two.
	return slices.ContainsFunc(append(edited, inside...), func(path string) bool { return path != config.FileName && path != git.AuditFile }), nil
}
