package verify

import (
	"context"
	"fmt"
	"maps"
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

// settle takes the snapshot after a run and learns the run's outputs. It returns
// the other changes, which void the run. first is those of the attempt before.
//
// Nothing says who wrote a file, and a person or agent may be working while the
// checks run. So a file that could be source is an output only once two runs in
// a row have written it.
func (t *workingTree) settle(ctx context.Context, before snapshot, first []git.Change) (snapshot, []git.Change, error) {
	existed, folders := setOf(before.Untracked), map[string]bool{}
	after, err := t.snapshotWithOutputs(ctx, func(path string) {
		_, known := t.outputs[path]
		earlier, edited := before.editedOutputs[path]
		rewritten := known && (!edited || earlier != t.stamp(path))
		created := !existed[path] && !known
		if rewritten || created && (!couldBeSource(path) || t.cacheFolder(path) != "" || t.inNewBuildFolder(ctx, path, before.Tree, folders)) {
			t.adopt(path)
		}
	})
	if err != nil {
		return after, nil, err
	}
	moved, err := t.objects.Diff(ctx, before.Tree, after.Tree)
	if err != nil {
		return after, nil, err
	}
	if t.adoptRewritten(moved, first, setOf(after.Untracked)) {
		if after, err = t.snapshotWithOutputs(ctx, func(string) {}); err != nil {
			return after, nil, err
		}
		if moved, err = t.objects.Diff(ctx, before.Tree, after.Tree); err != nil {
			return after, nil, err
		}
	}
	moved = slices.DeleteFunc(moved, func(file git.Change) bool { return file.Deleted && existed[file.Path] && t.isOutput(file.Path) })
	maps.DeleteFunc(t.outputs, func(path, _ string) bool { return t.stamp(path) == "" })
	return after, moved, nil
}

// adoptRewritten learns the outputs that were there before the run began.
func (t *workingTree) adoptRewritten(moved, first []git.Change, untracked map[string]bool) (adopted bool) {
	twice := map[string]bool{}
	for _, file := range first {
		twice[file.Path] = file.Added || !couldBeSource(file.Path) || buildFolder(file.Path) != ""
	}
	for _, file := range moved {
		if untracked[file.Path] && (twice[file.Path] || t.cacheFolder(file.Path) != "") {
			t.adopt(file.Path)
			adopted = true
		}
	}
	return adopted
}

func (t *workingTree) adopt(path string) {
	if folder := t.cacheFolder(path); folder != "" {
		t.outputs[folder] = ""
	} else {
		t.outputs[path] = t.stamp(path)
	}
}

func (t *workingTree) isOutput(path string) bool {
	_, file := t.outputs[path]
	_, folder := t.outputs[t.cacheFolder(path)]
	return file || folder
}
