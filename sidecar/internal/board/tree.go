package board

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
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
	// unsaved names the files that a verdict covers and that have unsaved edits.
	unsaved []string
	// edited means that files have been changed since the window opened, saved or not.
	edited bool
	// suspects are files that seem edited, and wait for a second look.
	suspects []string
	problem  error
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

// counted picks, from the editor's files, those that a snapshot would hold.
func counted(ctx context.Context, ws *workspace.Workspace, files []string) []string {
	var own, inSubmodules []string
	for _, file := range files {
		folder, err := filepath.EvalSymlinks(filepath.Dir(file))
		name := workspace.Inside(ws.Root, filepath.Join(folder, filepath.Base(file)))
		switch {
		case err != nil || name == "" || name == git.AuditFile || slices.Contains(strings.Split(name, "/"), ".git"):
		case !inOtherRepository(ws.Root, name):
			own = append(own, name)
		default:
			// Git refuses a path in a submodule, whose files count, and not one in a nested repository, whose files do not.
			if _, refused := ws.Repo.WithoutIgnored(ctx, []string{name}); refused != nil {
				inSubmodules = append(inSubmodules, name)
			}
		}
	}
	if kept, err := ws.Repo.WithoutIgnored(ctx, own); err == nil {
		own = kept
	}
	return append(own, inSubmodules...)
}

func inOtherRepository(root, name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(root, folder, ".git")); err == nil {
			return true
		}
	}
	return false
}
