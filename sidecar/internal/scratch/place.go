package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
)

// maxNeighbours keeps a repository in a crowded folder from costing thousands of links.
const maxNeighbours = 500

// Place makes the private folder parent, and returns where in it a checkout of
// origin goes: under the same name, beside links to origin's neighbours, so
// that a dependency at ../lib is still found.
func Place(origin, parent string) (string, error) {
	// Not MkdirAll: in a shared temporary folder, one that exists is someone else's.
	if err := os.Mkdir(parent, 0o700); err != nil {
		return "", err
	}
	parent, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return "", err
	}
	name := filepath.Base(origin)
	neighbours, _ := os.ReadDir(filepath.Dir(origin)) // without them, a test that needs one fails
	for _, each := range neighbours[:min(len(neighbours), maxNeighbours)] {
		if each.Name() != name && each.Name() != ".git" && each.Name() != filepath.Base(parent) {
			_ = os.Symlink(filepath.Join(filepath.Dir(origin), each.Name()), filepath.Join(parent, each.Name()))
		}
	}
	return filepath.Join(parent, name), nil
}

// Remove deletes a scratch folder, even if a test left part of it read-only. It follows no link.
func Remove(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // the removal reports what is still in the way
		}
		return nil
	})
	return os.RemoveAll(dir)
}
