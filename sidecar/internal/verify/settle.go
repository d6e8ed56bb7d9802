package verify

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/git"
)

// suspected is the stamp of a file that one run may have written. No file has it,
// so that file stays in the tree until the next run writes it too.
const suspected = "?"

// settle takes the snapshot after a run and learns the run's outputs. It returns
// the other changes, which void the run. first is those of the attempt before.
//
// Nothing says who wrote a file, and a person or agent may be working while the
// checks run. So a file that tests could read is an output only once two runs in
// a row have written it.
func (t *workingTree) settle(ctx context.Context, before snapshot, first []git.Change) (snapshot, []git.Change, error) {
	existed, folders := setOf(before.Untracked), map[string]bool{}
	after, err := t.snapshotWithOutputs(ctx, func(path string) {
		_, known := t.outputs[path]
		earlier, edited := before.editedOutputs[path]
		switch {
		case edited && earlier == t.stamp(path):
			if t.outputs[path] == suspected {
				delete(t.outputs, path)
			}
		case known:
			t.adopt(path)
		case existed[path]:
		case !couldBeSource(path) && !couldBeData(path), t.cacheFolder(path) != "", t.inNewBuildFolder(ctx, path, before.Tree, folders):
			t.adopt(path)
		case couldBeData(path):
			t.outputs[path] = suspected
		}
	})
	if err != nil {
		return after, nil, err
	}
	moved, err := t.objects.Diff(ctx, before.Tree, after.Tree)
	if err != nil {
		return after, nil, err
	}
	if outputs := t.writtenTwice(first, moved, setOf(after.Untracked)); len(outputs) > 0 {
		for _, path := range outputs {
			t.adopt(path)
		}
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

// writtenTwice finds the outputs that were there before the run began, and data that has a new name in each run.
func (t *workingTree) writtenTwice(first, second []git.Change, untracked map[string]bool) (outputs []string) {
	kind := func(file git.Change) string { return fmt.Sprint(strings.Count(file.Path, "/"), path.Ext(file.Path)) }
	couldBeOutput, newData := map[string]bool{}, map[string][]string{}
	for _, file := range first {
		couldBeOutput[file.Path] = file.Added || !couldBeSource(file.Path) || buildFolder(file.Path) != ""
		if file.Added && couldBeData(file.Path) && untracked[file.Path] {
			newData[kind(file)] = append(newData[kind(file)], file.Path)
		}
	}
	for _, file := range second {
		earlier, alike := newData[kind(file)]
		switch {
		case !untracked[file.Path]:
		case file.Added && alike:
			outputs, newData[kind(file)] = append(append(outputs, earlier...), file.Path), nil
		case couldBeOutput[file.Path], t.cacheFolder(file.Path) != "":
			outputs = append(outputs, file.Path)
		}
	}
	return outputs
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

func (t *workingTree) confirmedOutputs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.outputs)), func(path string) bool { return t.outputs[path] == suspected })
}
