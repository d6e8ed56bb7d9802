package board

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/workspace"
)

// counted picks, from absolute paths, those that a snapshot would hold, and names them from the root.
func counted(ctx context.Context, ws *workspace.Workspace, files []string) []string {
	var own, inSubmodules []string
	for _, file := range files {
		folder, err := filepath.EvalSymlinks(filepath.Dir(file))
		name := workspace.Inside(ws.Root, filepath.Join(folder, filepath.Base(file)))
		switch {
		case err != nil || name == "" || name == "." || name == git.AuditFile || slices.Contains(strings.Split(name, "/"), ".git"):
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
