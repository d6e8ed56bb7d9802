package scratch

import (
	"bytes"
	"os"
	"path/filepath"
)

// linkGoVendor links the whole folder, since building only reads it.
func (f *furnisher) linkGoVendor(from, to string) error {
	modules, err := os.ReadFile(filepath.Join(from, "modules.txt"))
	if err != nil {
		return err
	}
	if bytes.Contains(modules, []byte("=> .")) || bytes.Contains(modules, []byte("=> "+f.spelledOrigin)) {
		f.doubt(from, "holds a copy of a local module")
	}
	return os.Symlink(from, to)
}
