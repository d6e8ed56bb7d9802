package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Unneeded lists the files of a folder of snapshots that are older than a time and that none
// of the trees reaches. They must be removed in order. It needs no clone, which may be gone.
func Unneeded(ctx context.Context, dir string, trees []string, before time.Time) ([]string, error) {
	memos, old, err := oldObjects(dir, before)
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
	return append(memos, old...), nil
}

// oldObjects also lists every memo. It follows no link, behind which a clone's own objects could lie.
func oldObjects(dir string, before time.Time) (memos, old []string, _ error) {
	objects := filepath.Join(dir, "objects")
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		switch folder := filepath.Dir(path); {
		case errors.Is(err, fs.ErrNotExist): // a snapshot is under way
		case err != nil:
			return err
		case folder == objects && strings.HasPrefix(info.Name(), memoPrefix):
			memos = append(memos, path)
		case filepath.Dir(folder) == objects && len(filepath.Base(folder)) == 2 && info.ModTime().Before(before):
			old = append(old, path)
		}
		return nil
	})
	return memos, old, err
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
