package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// linkCargoTarget serves the tests that look for target/debug by its path.
func (f *furnisher) linkCargoTarget(_, to string) error {
	if err := os.MkdirAll(f.cargoTarget, 0o700); err != nil {
		return err
	}
	return os.Symlink(f.cargoTarget, to)
}

// outdateCargoBuilds makes Cargo rebuild the checkout's own crates. It goes by
// modification times, so it could take another tree's build for this one's.
func (f *furnisher) outdateCargoBuilds() error {
	if !exists(f.cargoTarget) {
		return nil
	}
	now := time.Now()
	return filepath.WalkDir(f.checkout, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && filepath.Ext(file) == ".rs":
			return os.Chtimes(file, now, now)
		}
		return nil
	})
}
