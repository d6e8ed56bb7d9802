package mcpserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"loopllm/sidecar/internal/workspace"
)

// known is the workspace that was last found, and what that rested on.
type known struct {
	ws    *workspace.Workspace
	basis string
}

// knownWorkspace is workspace for calls that take less time than starting git.
// It asks git again once a repository appears, goes or changes its settings.
func (c *call) knownWorkspace(ctx context.Context, named string) (*workspace.Workspace, error) {
	folders := []string{named}
	if named == "" {
		var err error
		if folders, err = c.hostFolders(ctx); err != nil {
			return nil, err
		}
	} else if !filepath.IsAbs(named) {
		return c.workspace(ctx, named)
	}
	if last := c.known.Load(); last != nil && last.basis == basis(last.ws, named, folders) {
		return last.ws, nil
	}
	var ws *workspace.Workspace
	var err error
	if named != "" {
		ws, err = c.Finder.Open(ctx, named)
	} else {
		ws, err = c.Finder.Choose(ctx, folders, ".")
	}
	// The choice among several folders also depends on which are approved.
	if err == nil && len(folders) <= 1 {
		c.known.Store(&known{ws, basis(ws, named, folders)})
	}
	return ws, err
}

func basis(ws *workspace.Workspace, named string, folders []string) string {
	here, _ := os.Getwd() // without one, the folders decide
	facts := fmt.Sprintf("%q", named)
	for _, folder := range append([]string{here}, folders...) {
		facts += fmt.Sprintf("%q%q", folder, nearestDotGit(folder))
	}
	if ws.Repo != nil {
		if config, err := os.Stat(filepath.Join(ws.Repo.CommonDir, "config")); err == nil {
			facts += fmt.Sprint(config.ModTime().UnixNano(), config.Size())
		}
	}
	return facts
}

func nearestDotGit(folder string) string {
	for {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
		folder = filepath.Dir(folder)
	}
}
