package broker

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/confine"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
)

// errNoFile is the one answer for whatever is denied, missing or not a plain file.
const errNoFile = refusal("there is no such file, or this workspace may not see it")

// view is a checkout's plain files. It knows nothing of the policy.
type view interface {
	// size reports false for anything but a plain file.
	size(name string) (int64, bool)
	// read also returns git's mode. It fails with errNoFile or confine.ErrTooLarge.
	read(name string) ([]byte, string, error)
	ignores(ctx context.Context, name string) (bool, error)
	// names and mayHold are sorted, and may list more than they are asked for.
	names(ctx context.Context, folder string) ([]string, error)
	mayHold(ctx context.Context, folder, text string) ([]string, error)
	standing(ctx context.Context) (standing, error)
}

// standing is a view as a tree, with the commit that it is compared to by default.
type standing struct {
	schema.BrokerIdentity
	tree, base, baseRef, at string
}

// live is the working tree.
type live struct {
	*checkout
	dir *confine.Dir
}

func (l live) size(name string) (int64, bool) {
	info, err := l.dir.Stat(name)
	if err != nil {
		return 0, false
	}
	return info.Size(), true
}

func (l live) read(name string) ([]byte, string, error) {
	content, mode, err := l.dir.Read(name, l.rules.Limits.EditFileBytes)
	if errors.Is(err, confine.ErrAbsent) || errors.Is(err, confine.ErrNotPlain) || errors.Is(err, fs.ErrNotExist) {
		return nil, "", errNoFile
	} else if mode&0o100 != 0 {
		return content, "100755", err
	}
	return content, "100644", err
}

// committed is HEAD's paths, sorted, as of some value of Repo.Activity.
type committed struct {
	activity int64
	paths    []string
}

// ignores starts git only for a file that HEAD lacks, since that takes longer than a read may.
func (l live) ignores(ctx context.Context, name string) (bool, error) {
	known, activity := l.committed.Load(), l.ws.Repo.Activity()
	if known == nil || known.activity != activity {
		paths, _ := l.objects.List(ctx, "HEAD") // without them git is asked about each file
		known = &committed{activity, paths}
		l.committed.Store(known)
	}
	if _, found := slices.BinarySearch(known.paths, name); found {
		return false, nil
	}
	seen, err := l.ws.Repo.WithoutIgnored(ctx, []string{name})
	return err == nil && len(seen) == 0, err
}

func (l live) names(ctx context.Context, folder string) ([]string, error) {
	return l.ws.Repo.FilesIn(ctx, folder)
}

func (l live) mayHold(ctx context.Context, folder, text string) ([]string, error) {
	return l.ws.Repo.MayHold(ctx, folder, text)
}

func (l live) standing(ctx context.Context) (now standing, err error) {
	if now.BrokerIdentity, err = identify(ctx, l.ws.Repo); err != nil {
		return now, err
	}
	now.base, now.baseRef, now.at = now.Head, "HEAD", store.Timestamp(time.Now())
	now.tree, err = verify.Tree(ctx, l.ws)
	return now, err
}

// frozen is the snapshot under review. It never looks at the working tree.
type frozen struct{ *checkout }

func (c *checkout) thaw(ctx context.Context, records store.Records) error {
	c.thawing.Lock()
	defer c.thawing.Unlock()
	if c.frozenFiles != nil {
		return nil
	}
	var hidden []string
	if err := records.Kept(ctx, c.task.Hidden, &hidden); err != nil {
		return err
	}
	files, err := c.objects.Entries(ctx, c.task.CandidateDigest)
	if err == nil {
		c.frozenFiles = without(files, hidden)
	}
	return err
}

// without takes sorted paths.
func without(files []git.Entry, paths []string) []git.Entry {
	return slices.DeleteFunc(files, func(file git.Entry) bool {
		_, found := slices.BinarySearch(paths, file.Path)
		return found
	})
}

func (f frozen) find(name string) (git.Entry, bool) {
	i, found := slices.BinarySearchFunc(f.frozenFiles, name, func(file git.Entry, name string) int { return strings.Compare(file.Path, name) })
	if !found {
		return git.Entry{}, false
	}
	return f.frozenFiles[i], true
}

func (f frozen) size(name string) (int64, bool) {
	file, found := f.find(name)
	return file.Size, found
}

func (f frozen) read(name string) ([]byte, string, error) {
	file, found := f.find(name)
	if !found {
		return nil, "", errNoFile
	} else if file.Size > int64(f.rules.Limits.EditFileBytes) {
		return nil, "", confine.ErrTooLarge
	}
	content, _, err := f.blobs.Read(file.ID, int(file.Size))
	return content, file.Mode, err
}

func (frozen) ignores(context.Context, string) (bool, error) { return false, nil }

func (f frozen) names(context.Context, string) ([]string, error) {
	names := make([]string, len(f.frozenFiles))
	for i, file := range f.frozenFiles {
		names[i] = file.Path
	}
	return names, nil
}

func (f frozen) mayHold(ctx context.Context, folder, text string) ([]string, error) {
	return f.objects.Holding(ctx, f.task.CandidateDigest, folder, text)
}

func (f frozen) standing(context.Context) (standing, error) {
	return standing{
		BrokerIdentity: schema.BrokerIdentity{Branch: f.task.BoundBranch, Detached: f.task.BoundBranch == "", Head: f.task.BoundHead},
		tree:           f.task.CandidateDigest, base: f.task.BaseCommit, baseRef: f.task.BaseCommit, at: f.task.FrozenAt,
	}, nil
}
