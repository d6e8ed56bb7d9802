package detect

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// upFrom yields dir and each folder above it, the root last.
func upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." && dir != "/" {
			dir = path.Dir(dir)
		}
	}
}

// closest finds the folder of the set that holds file, or is it.
func closest[T any](folders map[string]T, file string) (dir string, found bool) {
	for dir := range upFrom(file) {
		if _, found := folders[dir]; found {
			return dir, true
		}
	}
	return "", false
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// within reports whether file is dir or lies below it.
func within(file, dir string) bool {
	rest, found := strings.CutPrefix(file, dir)
	return dir == "." || found && (rest == "" || rest[0] == '/')
}

// inFolder reports whether a folder on the way to file has one of the names.
func inFolder(file string, names ...string) bool {
	folders, _ := path.Split(file)
	for folder := range strings.SplitSeq(folders, "/") {
		if slices.Contains(names, folder) {
			return true
		}
	}
	return false
}

func relative(from, to string) string {
	rel, err := filepath.Rel(filepath.FromSlash(from), filepath.FromSlash(to))
	if err != nil {
		return to
	}
	return filepath.ToSlash(rel)
}

// listsMember applies a workspace's globs, where a leading "!" excludes.
func listsMember(workspace string, globs []string, dir string) bool {
	listed := false
	rel := relative(workspace, dir)
	for _, glob := range globs {
		glob, excludes := strings.CutPrefix(glob, "!")
		if strings.HasPrefix(rel, "..") != strings.HasPrefix(glob, "..") {
			continue
		}
		if match, _ := doublestar.Match(path.Clean(glob), rel); match {
			if excludes {
				return false
			}
			listed = true
		}
	}
	return listed
}

func describe(dir string) string {
	if dir == "." {
		return "the repository's root"
	}
	return dir
}
