package detect

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/textfile"
)

const (
	maxTextMiB = 16
	afterSlash = string('/' + 1) // sorts just after all that a folder holds
)

// A repository is the project's files, and what has been found in them so far.
type repository struct {
	root       string
	searchPath string
	files      []string // sorted
	earlier    map[string][]byte
	components []component
	unknown    []unknownSuite
	notes      []string
}

func openRepository(project Project) *repository {
	files := project.Files
	if !slices.IsSorted(files) {
		files = slices.Clone(files)
		slices.Sort(files)
	}
	return &repository{root: project.Root, searchPath: project.Path, files: files, earlier: project.Earlier}
}

func (r *repository) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *repository) absolute(file string) string {
	return filepath.Join(r.root, filepath.FromSlash(file))
}

// onDisk also sees what git ignores.
func (r *repository) onDisk(file string) bool {
	_, err := os.Stat(r.absolute(file))
	return err == nil || r.earlier[file] != nil
}

func (r *repository) read(file string, maxMiB int64) ([]byte, error) {
	if content := r.earlier[file]; content != nil {
		return textfile.Decode(content)
	}
	return textfile.Read(r.absolute(file), maxMiB)
}

func (r *repository) listed(file string) bool {
	_, found := slices.BinarySearch(r.files, file)
	return found
}

func (r *repository) has(file string) bool { return r.listed(file) && r.onDisk(file) }

// under lists the files in a folder and its subfolders.
func (r *repository) under(dir string) []string {
	if dir == "." {
		return r.files
	}
	from, _ := slices.BinarySearch(r.files, dir+"/")
	to, _ := slices.BinarySearch(r.files, dir+afterSlash)
	return r.files[from:to]
}

func (r *repository) hasEnding(dir, ending string) bool {
	return slices.ContainsFunc(r.under(dir), func(file string) bool { return strings.HasSuffix(file, ending) && !isForeign(path.Dir(file)) })
}

// underExcept is under without the files in some subfolders.
func (r *repository) underExcept(dir string, subfolders map[string]bool) []string {
	var files []string
	for rest := r.under(dir); len(rest) > 0; {
		if subfolder, found := closest(subfolders, path.Dir(rest[0])); found {
			next, _ := slices.BinarySearch(rest, subfolder+afterSlash)
			rest = rest[next:]
		} else {
			files, rest = append(files, rest[0]), rest[1:]
		}
	}
	return files
}

// find lists the files whose name matches, outer folders first.
func (r *repository) find(match func(name string) bool) []string {
	var found []string
	for _, file := range r.files {
		if match(file[strings.LastIndexByte(file, '/')+1:]) && !inFolder(file, "node_modules") && r.onDisk(file) {
			found = append(found, file)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return slices.Compact(found)
}

// foldersWith lists the folders that hold one of the files, outer ones first.
func (r *repository) foldersWith(names ...string) []string {
	var dirs []string
	seen := map[string]bool{}
	for _, file := range r.find(func(name string) bool { return slices.Contains(names, name) }) {
		if dir := path.Dir(file); !seen[dir] {
			seen[dir] = true
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// nearest finds a file in dir or the closest folder above it.
func (r *repository) nearest(dir, name string) (file string, found bool) {
	for above := range upFrom(dir) {
		if file := path.Join(above, name); r.has(file) {
			return file, true
		}
	}
	return "", false
}

// text is a file's content with Unix line ends, or "" if it cannot be read.
func (r *repository) text(file string) string {
	content, _ := r.read(file, maxTextMiB)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}
