package board

import (
	"context"
	"slices"
	"time"

	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// sight is all that takes git to know, as of the last look.
type sight struct {
	now    store.Moment
	policy verify.Policy
	// unsaved names the files that a verdict covers and that have unsaved edits.
	unsaved []string
	// edited means that files have been changed since the window opened, saved or not.
	edited bool
	// suspects are files that seem edited, and wait for a second look.
	suspects []string
	problem  error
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
		p.watchNewFolders()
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
	ws, opened, unsaved, seen := p.ws, p.opened, p.unsaved, sight{edited: p.sight.edited, suspects: p.sight.suspects}
	p.mu.Unlock()
	if ws.Repo != nil {
		seen.problem = seen.take(p.ctx, ws, &opened, unsaved)
	}
	p.mu.Lock()
	p.opened, p.sight = opened, seen
	p.mu.Unlock()
	if len(seen.suspects) > 0 {
		p.touch()
	}
}

func (s *sight) take(ctx context.Context, ws *workspace.Workspace, opened *store.Moment, unsaved []string) (err error) {
	wasBusy, suspects := verify.Busy(ws), s.suspects
	s.suspects = nil
	if s.now, err = verify.Glance(ctx, ws); err != nil {
		s.now.Tree = ""
		return err
	}
	if opened.Tree == "" {
		*opened = s.now
	}
	s.unsaved = counted(ctx, ws, unsaved)
	// A run's outputs are known only when it ends.
	if !wasBusy && !verify.Busy(ws) {
		saved, err := verify.Edited(ctx, ws, *opened, s.now)
		if err != nil {
			*opened = s.now // its snapshot has been cleared away
		}
		// Halfway through a checkout, its files look like edits.
		settled := s.edited || slices.Equal(saved, suspects)
		s.edited = showsWork(s.unsaved) || showsWork(saved) && settled
		if !s.edited && showsWork(saved) {
			s.suspects = saved
		}
	}
	s.policy, err = verify.ReadPolicy(ctx, ws.Place)
	return err
}

// showsWork leaves out the config, which the editor itself writes.
func showsWork(files []string) bool {
	return slices.ContainsFunc(files, func(name string) bool { return name != config.FileName })
}
