package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Unneeded lists the files of a folder of snapshots that are older than a time and that none
// of the trees reaches. They must be removed in order. It needs no clone, which may be gone.
func Unneeded(ctx context.Context, dir string, trees []string, before time.Time) ([]string, error) {
	files, err := filepath.Glob(filepath.Join(globEscaped(dir), "objects", "??", "*"))
	old := slices.DeleteFunc(files, func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || !info.ModTime().Before(before)
	})
	if err != nil || len(old) == 0 {
		return nil, err
	}
	idOf := func(path string) string { return filepath.Base(filepath.Dir(path)) + filepath.Base(path) }
	present := slices.DeleteFunc(slices.Clone(trees), func(tree string) bool {
		return len(tree) < 3 || !exists(filepath.Join(dir, "objects", tree[:2], tree[2:]))
	})
	reached, err := reachable(ctx, dir, present)
	if old = slices.DeleteFunc(old, func(path string) bool { return reached[idOf(path)] }); err != nil || len(old) == 0 {
		return nil, err
	}
	memos, err := filepath.Glob(filepath.Join(globEscaped(dir), "objects", memoPrefix+"*"))
	return append(memos, old...), err
}

func globEscaped(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}

// reachable stops at the objects that are in the clone, which lead to none of ours.
func reachable(ctx context.Context, dir string, trees []string) (map[string]bool, error) {
	if len(trees) == 0 {
		return nil, nil
	}
	empty, err := os.MkdirTemp("", "loopllm-gc-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(empty)
	format := map[int]string{40: "sha1", 64: "sha256"}[len(trees[0])]
	if _, err := newClient(empty).line(ctx, "init", "--bare", "--template=", "--object-format="+format); err != nil {
		return nil, err
	}
	walker := newClient(empty).withEnv("GIT_DIR="+empty, "GIT_OBJECT_DIRECTORY="+filepath.Join(dir, "objects"))
	out, err := walker.pipe(ctx, strings.Join(trees, "\n")+"\n", "rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--stdin")
	reached := map[string]bool{}
	for id := range strings.FieldsSeq(out) {
		reached[id] = true
	}
	return reached, err
}
