package git

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// FilesIn is Files for one folder, sorted.
func (r *Repo) FilesIn(ctx context.Context, folder string) ([]string, error) {
	files, err := r.git.literally().records(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate", "--", folder)
	slices.Sort(files)
	return slices.DeleteFunc(files, isNestedRepository), err
}

// MayHold lists, sorted, the files in a folder of the working tree that may hold a text:
// those in which git finds it, and those that git does not look at on disk.
func (r *Repo) MayHold(ctx context.Context, folder, text string) ([]string, error) {
	var found, unsearched []string
	var both errgroup.Group
	both.Go(func() (err error) { found, err = r.git.grep(ctx, text, "--", folder); return err })
	// git grep --untracked would miss the tracked files that are ignored.
	both.Go(func() error {
		return r.git.literally().each(ctx, "", 0, func(record []byte) {
			if record[0] != 'H' {
				unsearched = append(unsearched, string(record[2:len(record)-1]))
			}
		}, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard", "--", folder)
	})
	err := both.Wait()
	found = append(found, slices.DeleteFunc(unsearched, isNestedRepository)...)
	slices.Sort(found)
	return slices.Compact(found), err
}

// Holding lists, sorted, the files in a folder of a tree that hold a text.
func (o *Objects) Holding(ctx context.Context, tree, folder, text string) ([]string, error) {
	found, err := o.git.grep(ctx, text, tree, "--", folder)
	for i := range found {
		found[i] = strings.TrimPrefix(found[i], tree+":")
	}
	return found, err
}

// grep compares bytes, whatever the locale.
func (c client) grep(ctx context.Context, text string, where ...string) ([]string, error) {
	var found []string
	err := c.literally().withEnv("LC_ALL=C").each(ctx, "", 0, func(record []byte) { found = append(found, string(record[:len(record)-1])) },
		append([]string{"grep", "--no-color", "--no-recurse-submodules", "--text", "-z", "-l", "-F", "-e", text}, where...)...)
	// It is also 1 after a complaint about a file that cannot be read, which holds no match for us either.
	if failure, is := errors.AsType[*Error](err); is && failure.ExitCode == 1 {
		return nil, nil
	}
	return found, err
}
