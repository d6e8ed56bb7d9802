package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// ErrNoRepository means that a folder is not inside a git working tree.
var ErrNoRepository = errors.New("not inside a git repository")

// Repo is one working tree.
type Repo struct {
	Root string
	// CommonDir is the git folder that a clone and its worktrees share.
	CommonDir string
	// Remote is the URL of origin, else of the first remote, else "".
	Remote string

	gitDir  string
	objects string
	git     client
	listed  listing
}

// Open finds the working tree that holds dir, an absolute path without symlinks.
func Open(ctx context.Context, dir string) (*Repo, error) {
	// With a .git above it, any complaint from git (damage, ownership) is an
	// error and must not pass for "no repository".
	if !underDotGit(dir) {
		return nil, ErrNoRepository
	}
	var remote string
	var asking errgroup.Group
	asking.Go(func() (err error) { remote, err = newClient(dir).remoteURL(ctx); return err })
	out, err := newClient(dir).line(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
	if err = cmp.Or(err, asking.Wait()); err != nil {
		return nil, err
	}
	paths := strings.Split(filepath.FromSlash(out), "\n")
	if len(paths) != 3 {
		return nil, fmt.Errorf("cannot read git's paths for %q: git 2.31 or later is needed, and a path without line breaks", dir)
	}
	return &Repo{
		Root: paths[0], gitDir: paths[1], CommonDir: paths[2], Remote: remote,
		objects: filepath.Join(paths[2], "objects"), git: newClient(paths[0]),
	}, nil
}

func underDotGit(dir string) bool {
	for !hasDotGit(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return false
		}
		dir = parent
	}
	return true
}

func hasDotGit(dir string) bool { return exists(filepath.Join(dir, ".git")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// MainRoot is the clone's first working tree if this is a later one, else "".
func (r *Repo) MainRoot() string {
	if r.gitDir == r.CommonDir || filepath.Base(r.CommonDir) != ".git" {
		return ""
	}
	return filepath.Dir(r.CommonDir)
}

func (c client) remoteURL(ctx context.Context) (string, error) {
	remotes, err := c.configValues(ctx, `^remote\..*\.url$`)
	if err != nil || len(remotes) == 0 {
		return "", err
	}
	origin := slices.IndexFunc(remotes, func(remote [2]string) bool { return remote[0] == "remote.origin.url" })
	return remotes[max(origin, 0)][1], nil
}

// Files lists the tracked files and the untracked ones that are not ignored.
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	files, err := r.git.records(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
	return slices.DeleteFunc(files, isNestedRepository), err
}

// isNestedRepository recognises the one kind of folder that ls-files lists whole.
func isNestedRepository(listed string) bool { return strings.HasSuffix(listed, "/") }

// Ignored lists what exists but is ignored. A wholly ignored folder is one entry that ends in a slash.
func (r *Repo) Ignored(ctx context.Context) ([]string, error) {
	return r.git.records(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
}

// WithoutIgnored drops the paths, relative to the root, that git ignores.
func (r *Repo) WithoutIgnored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := r.git.pipe(ctx, "./"+strings.Join(paths, "\x00./")+"\x00", "check-ignore", "-z", "--stdin")
	if err != nil && !isAbsent(err) {
		return nil, err
	}
	ignored := strings.Split(out, "\x00")
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return slices.Contains(ignored, "./"+path) }), nil
}

// User is who git says is at the keyboard, or "".
func (r *Repo) User(ctx context.Context) (string, error) {
	name, err := r.git.lookUp(ctx, "config", "user.name")
	if err != nil {
		return "", err
	}
	email, err := r.git.lookUp(ctx, "config", "user.email")
	if email != "" {
		name += " <" + email + ">"
	}
	return strings.TrimSpace(name), err
}
