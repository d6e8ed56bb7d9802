package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Checkout makes a repository at dir, which must not exist, whose files are a
// tree's. current is a snapshot of the working tree: the files that the two
// share are copied from there, just as filters, line ends, submodules and a
// sparse checkout have left them, and with no download.
func (o *Objects) Checkout(ctx context.Context, tree, current, dir string) error {
	wanted, err := o.git.entries(ctx, tree)
	if err != nil {
		return err
	}
	present, err := o.git.entries(ctx, current)
	if err != nil {
		return err
	}
	// A real clone, for the tests that ask git for a version or a list of files.
	// Git has let us into this working tree, but a safe.directory that names it does not cover a clone of its .git.
	if _, err := o.repo.git.withSettings("safe.directory=*").line(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--template=",
		"--upload-pack=git -c 'safe.directory=*' upload-pack", "--", o.repo.Root, dir); err != nil {
		return err
	}
	alternates := filepath.Join(dir, ".git", "objects", "info", "alternates")
	if err := os.WriteFile(alternates, []byte(o.repo.objects+"\n"+filepath.Join(o.dir, "objects")+"\n"), 0o600); err != nil {
		return err
	}

	var fromGit strings.Builder
	shared := map[string][]string{}
	for name, file := range wanted {
		if file == present[name] {
			shared[path.Dir(name)] = append(shared[path.Dir(name)], name)
		} else {
			fromGit.WriteString(name + "\x00")
		}
	}
	if err := copyFolders(ctx, o.repo.Root, dir, shared); err != nil {
		return err
	}
	clone := newClient(dir).withEnv("GIT_LFS_SKIP_SMUDGE=1").withSettings("core.hooksPath=" + os.DevNull)
	if _, err := clone.line(ctx, "read-tree", tree); err != nil {
		return err
	}
	if _, err = clone.pipe(ctx, fromGit.String(), "checkout-index", "--force", "-z", "--stdin"); err != nil {
		return err
	}
	return copyMovedSubmodules(o.repo.Root, dir, wanted, present)
}

// copyFolders gives each folder to one worker, since files made in the same one wait for each other.
func copyFolders(ctx context.Context, root, dir string, folders map[string][]string) error {
	var copies errgroup.Group
	copies.SetLimit(runtime.GOMAXPROCS(0))
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		copies.Go(func() error {
			// A sparse checkout's absent folders stay so.
			if ctx.Err() != nil || !exists(filepath.Join(root, folder)) {
				return ctx.Err()
			}
			err := os.MkdirAll(filepath.Join(dir, folder), 0o755)
			for _, name := range folders[folder] {
				err = cmp.Or(err, copyPath(filepath.Join(root, name), filepath.Join(dir, name)))
			}
			return err
		})
	}
	return copies.Wait()
}

// ErrOtherSubmodule means that a checkout is whole but for a submodule, which
// holds the working tree's version and not the tree's.
var ErrOtherSubmodule = errors.New("a submodule differs from the working tree's")

func copyMovedSubmodules(root, dir string, wanted, present map[string]entry) (differs error) {
	for path, file := range wanted {
		if file.mode == gitlinkMode && file != present[path] {
			if err := copyPath(filepath.Join(root, path), filepath.Join(dir, path)); err != nil {
				return err
			}
			differs = ErrOtherSubmodule
		}
	}
	return differs
}

// copyPath copies a file, a link or a submodule's folder. One that is absent stays so.
func copyPath(source, target string) error {
	return filepath.WalkDir(source, func(path string, found fs.DirEntry, err error) error {
		to := target + strings.TrimPrefix(path, source)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case found.Name() == ".git" && found.IsDir():
			return fs.SkipDir
		case found.Name() == ".git":
			return nil
		case found.IsDir():
			return os.MkdirAll(to, 0o755)
		}
		return copyEntry(path, to, found)
	})
}

func copyEntry(from, to string, found fs.DirEntry) error {
	if found.Type() == fs.ModeSymlink {
		link, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(link, to)
	}
	info, err := found.Info()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
