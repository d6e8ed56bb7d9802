package verify

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// workingTree takes snapshots that leave out the checks' own outputs.
type workingTree struct {
	ws      *workspace.Workspace
	objects *git.Objects
	// ownState holds the prefixes of our own files, where they lie in the repository.
	ownState []string
	outputs  store.Outputs
}

// snapshot is a git snapshot, and the stamps of the outputs that it holds
// because something other than a check has edited them.
type snapshot struct {
	git.Snapshot
	editedOutputs map[string]string
	// standIn is set if it is a commit's tree, and not the working tree's.
	standIn *standIn
}

func openTree(ws *workspace.Workspace) (*workingTree, error) {
	objects, err := ws.Repo.Objects(ws.Project.Snapshots(ws.Repo.CommonDir))
	tree := &workingTree{ws: ws, objects: objects}
	for path, suffix := range map[string]string{string(ws.Home): "/", ws.DB: ""} {
		if path, err := filepath.EvalSymlinks(path); err == nil && workspace.Inside(ws.Root, path) != "" {
			tree.ownState = append(tree.ownState, workspace.Inside(ws.Root, path)+suffix)
		}
	}
	return tree, err
}

func (t *workingTree) snapshot(ctx context.Context) (snapshot, error) {
	var err error
	if t.outputs, err = t.ws.Store.Outputs(ctx, t.ws.Root); err != nil {
		return snapshot{}, err
	}
	return t.snapshotWithOutputs(ctx, func(string) {})
}

// snapshotWithOutputs shows each untracked file to learn before it decides on it.
func (t *workingTree) snapshotWithOutputs(ctx context.Context, learn func(path string)) (snapshot, error) {
	taken := snapshot{editedOutputs: map[string]string{}}
	var err error
	taken.Snapshot, err = t.objects.Snapshot(ctx, func(path string) bool {
		if t.isOwnState(path) {
			return true
		}
		learn(path)
		if _, known := t.outputs[t.cacheFolder(path)]; known {
			return true
		}
		recorded, known := t.outputs[path]
		if !known {
			return false
		}
		stamp := t.stamp(path)
		if stamp != recorded {
			taken.editedOutputs[path] = stamp
		}
		return stamp == recorded
	})
	return taken, err
}

func (t *workingTree) isOwnState(path string) bool {
	return slices.ContainsFunc(t.ownState, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

func (t *workingTree) stamp(path string) string {
	info, err := os.Lstat(filepath.Join(t.ws.Root, path))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
