package confine

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
)

// Replace gives a file new content in one step, by way of a temporary name beside it. It keeps the file's mode.
func (d *Dir) Replace(name string, content []byte, temporary string) error {
	folder, before, err := d.find(name)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Remove(temporary) }() // it is gone if all went well
	if err := writeNew(folder, temporary, content, 0o600); err != nil {
		return err
	}
	if err := folder.Chmod(temporary, before.Mode()); err != nil {
		return err
	}
	// An editor may have saved the file while we waited for the disk.
	if now, err := d.Stat(name); err != nil || !os.SameFile(before, now) || !now.ModTime().Equal(before.ModTime()) {
		return ErrChanged
	}
	return folder.Rename(temporary, path.Base(name))
}

// Create makes a whole file appear in one step, with its folders. It replaces nothing.
func (d *Dir) Create(name string, content []byte, temporary string) error {
	folder, err := d.makeFolders(path.Dir(name))
	if err != nil {
		return err
	}
	defer func() { _ = folder.Remove(temporary) }() // Discard removes what this cannot
	if err := writeNew(folder, temporary, content, 0o666); err != nil {
		return err
	}
	return folder.Link(temporary, path.Base(name))
}

func writeNew(folder *os.Root, name string, content []byte, mode fs.FileMode) error {
	file, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

func (d *Dir) makeFolders(name string) (*os.Root, error) {
	folder, reached := d.root, "."
	for segment := range strings.SplitSeq(name, "/") {
		err := folder.Mkdir(segment, 0o777)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		reached = path.Join(reached, segment)
		if folder, err = d.enter(reached); err != nil {
			return nil, err
		}
	}
	return folder, nil
}

// Remove deletes a plain file.
func (d *Dir) Remove(name string) error {
	folder, _, err := d.find(name)
	if err != nil {
		return err
	}
	return folder.Remove(path.Base(name))
}

// Move renames a plain file to a path where nothing is, and makes that path's folders.
func (d *Dir) Move(from, to string) error {
	if _, err := d.Stat(from); err != nil {
		return err
	}
	if _, err := d.makeFolders(path.Dir(to)); err != nil {
		return err
	}
	if _, err := d.Stat(to); !errors.Is(err, ErrAbsent) {
		return ErrChanged
	}
	return d.root.Rename(from, to)
}

// Discard removes the temporary file that a killed process may have left beside a path.
func (d *Dir) Discard(name, temporary string) {
	if folder, err := d.enter(path.Dir(name)); err == nil {
		_ = folder.Remove(temporary) // mostly there is none
	}
}
