package check

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// freshBytecode keeps Python from running old code. It trusts a .pyc whose
// source has the same size and second, so a quick edit would go unseen. Its
// cache is moved to ours, and emptied of all that is not an installed package.
func freshBytecode(cache, root string) (env []string, err error) {
	mirror := filepath.Join(cache, strings.TrimPrefix(root, filepath.VolumeName(root)))
	err = filepath.WalkDir(mirror, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case os.IsNotExist(err):
			return nil
		case err != nil:
			return err
		case entry.Name() == "site-packages":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		return os.Remove(path)
	})
	// Without writing, every run would compile the standard library again.
	return []string{"PYTHONPYCACHEPREFIX=" + cache, "PYTHONDONTWRITEBYTECODE="}, err
}
