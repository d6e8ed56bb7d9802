package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	configFile   = ".loopllm.yml"
	trivialCheck = "checks:\n  - {name: trivial, kind: command, run: 'true'}\n"
	addedFile    = "src/added.txt"
)

// repository is a generated clone with approved checks.
type repository struct {
	root  string
	files int
	// private holds an index and objects of our own. Working out a tree in the
	// repository's would spare the snapshot from writing them.
	private string
	changes int

	// tree is what a snapshot must be now, and status what `git status` must print.
	tree, status string
}

// plainRepository returns the shared one, which no experiment changes.
func (l *lab) plainRepository(ctx context.Context) (_ *repository, err error) {
	if l.plain == nil {
		l.plain, err = l.newRepository(ctx, smallRepository, trivialCheck)
	}
	return l.plain, err
}

func (l *lab) newRepository(ctx context.Context, files int, config string) (*repository, error) {
	return l.newRepositoryWithHistory(ctx, files, 1, config)
}

// newRepositoryWithHistory lets each commit after the first add one of the files.
func (l *lab) newRepositoryWithHistory(ctx context.Context, files, commits int, config string) (*repository, error) {
	dir, err := l.newFolder()
	if err != nil {
		return nil, err
	}
	r := &repository{root: filepath.Join(dir, "clone"), private: dir, files: files}
	// fast-import gives packed objects, as a clone has, and is far quicker than `git add`.
	var commit strings.Builder
	commit.WriteString("commit refs/heads/main\ncommitter bench <> 0 +0000\ndata 0\n")
	add := func(path, content string) error {
		fmt.Fprintf(&commit, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
		return r.writeAged(path, content)
	}
	err = add(configFile, config)
	for n := 1; n < files && err == nil; n++ {
		if n > files-commits {
			fmt.Fprintf(&commit, "commit refs/heads/main\ncommitter bench <> %d +0000\ndata 10\nAdd a file\n", n)
		}
		err = errors.Join(ctx.Err(), add(sourcePath(n), sourceText(n, 0)))
	}
	if err != nil {
		return nil, err
	}
	if _, err := r.git(ctx, "init", "--initial-branch=main"); err != nil {
		return nil, err
	}
	importer := command(ctx, r.root, "git", "fast-import")
	importer.Stdin = strings.NewReader(commit.String())
	if _, err := execute(importer); err != nil {
		return nil, err
	}
	if _, err := r.git(ctx, "reset", "--refresh"); err != nil {
		return nil, err
	}
	if _, err = l.loopllm(ctx, r.root, &struct{}{}, "init", "--yes"); err != nil {
		return nil, err
	}
	// init has listed the signer.
	_, err = r.git(ctx, "commit", "--all", "--amend", "--message=first")
	return r, err
}

// sourcePath puts 20 files in a folder and 50 folders in a module.
func sourcePath(n int) string {
	return fmt.Sprintf("src/module%03d/package%02d/file%02d.txt", n/1000, n/20%50, n%20)
}

// sourceText has the same size in every version, so size alone gives no edit away.
func sourceText(n, version int) string {
	return strings.Repeat(fmt.Sprintf("This is version %06d of file %06d.\n", version, n), 25)
}

// edited numbers the files that a change edits, which are far apart.
func (r *repository) edited() []int { return []int{r.files / 4, r.files * 3 / 4} }

// change makes two edits and a new file, with content that no snapshot has stored.
func (r *repository) change(ctx context.Context) (err error) {
	r.changes++
	r.status = ""
	paths := []string{addedFile}
	for _, n := range r.edited() {
		paths = append(paths, sourcePath(n))
		r.status += " M " + sourcePath(n) + "\n"
		err = errors.Join(err, r.write(sourcePath(n), sourceText(n, r.changes)))
	}
	r.status += "?? " + addedFile + "\n"
	if err := errors.Join(err, r.write(addedFile, sourceText(0, r.changes))); err != nil {
		return err
	}
	r.tree, err = r.treeWith(ctx, paths)
	return err
}

// treeWith is HEAD's tree with the named files as they are on disk. Being told
// the names, it shares no way of missing an edit with the snapshot.
func (r *repository) treeWith(ctx context.Context, paths []string) (string, error) {
	objects, index := filepath.Join(r.private, "objects"), filepath.Join(r.private, "index")
	const script = `mkdir -p "$GIT_OBJECT_DIRECTORY" && cp .git/index "$GIT_INDEX_FILE" && git update-index --add -- "$@" && git write-tree`
	cmd := command(ctx, r.root, "sh", append([]string{"-c", script, "sh"}, paths...)...)
	cmd.Env = append(os.Environ(), "GIT_INDEX_FILE="+index, "GIT_OBJECT_DIRECTORY="+objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES=.git/objects")
	done, err := execute(cmd)
	return strings.TrimSpace(done.stdout), err
}

// restore undoes the change and refreshes the index.
func (r *repository) restore(ctx context.Context) error {
	err := os.RemoveAll(filepath.Join(r.root, addedFile))
	for _, n := range r.edited() {
		err = errors.Join(err, r.writeAged(sourcePath(n), sourceText(n, 0)))
	}
	if err != nil {
		return err
	}
	if _, err := r.git(ctx, "update-index", "--refresh"); err != nil {
		return err
	}
	head, err := r.git(ctx, "rev-parse", "HEAD^{tree}")
	r.tree, r.status = strings.TrimSpace(head.stdout), ""
	return err
}

func (r *repository) write(path, content string) error {
	path = filepath.Join(r.root, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// writeAged backdates the file, because git rereads any that is as new as the index.
func (r *repository) writeAged(path, content string) error {
	earlier := time.Now().Add(-time.Hour)
	return errors.Join(r.write(path, content), os.Chtimes(filepath.Join(r.root, path), earlier, earlier))
}

func (r *repository) git(ctx context.Context, args ...string) (finished, error) {
	return execute(command(ctx, r.root, "git", args...))
}
