// Package confine reaches the plain files of one checkout and nothing else: no
// link of either kind, special file, nested repository or other device.
package confine

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

var (
	// ErrAbsent means that nothing is at a path.
	ErrAbsent = errors.New("no such file")
	// ErrNotPlain means that something other than a plain file or folder is at a path, or on the way to it.
	ErrNotPlain = errors.New("not a plain file")
	// ErrTooLarge means that a file is past the limit that was given.
	ErrTooLarge = errors.New("the file is too large")
	// ErrChanged means that someone else wrote to a path at the same time.
	ErrChanged = errors.New("the file changed while it was being written")
	// ErrMoved means that the checkout is no longer where it was.
	ErrMoved = errors.New("the checkout is gone, or a link has taken its place")
)

// Dir is an open checkout. Its paths are clean and relative, with slashes. It serves one goroutine.
type Dir struct {
	root *os.Root
	top  fs.FileInfo
	// last is the folder that was entered last, since paths come sorted.
	last     *os.Root
	lastName string
}

// Open takes an absolute path that had no symlinks when it was registered.
func Open(dir string) (*Dir, error) {
	if now, err := filepath.EvalSymlinks(dir); err != nil || now != dir {
		return nil, ErrMoved
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	top, err := root.Stat(".")
	if err != nil || !isRepository(root) {
		root.Close()
		return nil, ErrMoved
	}
	return &Dir{root: root, top: top}, nil
}

// Close closes the checkout.
func (d *Dir) Close() {
	d.leave(d.last)
	d.root.Close()
}

func (d *Dir) leave(folder *os.Root) {
	if folder != nil && folder != d.root {
		folder.Close()
	}
}

func isRepository(folder *os.Root) bool {
	_, err := folder.Lstat(".git")
	return err == nil
}

// enter opens a folder one segment at a time, because os.Root alone follows a link that stays inside.
func (d *Dir) enter(name string) (*os.Root, error) {
	switch name {
	case ".":
		return d.root, nil
	case d.lastName:
		return d.last, nil
	}
	folder := d.root
	for segment := range strings.SplitSeq(name, "/") {
		inner, err := d.descend(folder, segment)
		d.leave(folder)
		if err != nil {
			return nil, err
		}
		folder = inner
	}
	d.leave(d.last)
	d.last, d.lastName = folder, name
	return folder, nil
}

func (d *Dir) descend(folder *os.Root, segment string) (*os.Root, error) {
	seen, err := lstat(folder, segment)
	if err != nil {
		return nil, err
	} else if seen.Mode().Type() != fs.ModeDir || !sameDevice(seen, d.top) {
		return nil, ErrNotPlain
	}
	inner, err := folder.OpenRoot(segment)
	if err != nil {
		return nil, err
	}
	if opened, err := inner.Stat("."); err != nil || !os.SameFile(seen, opened) || isRepository(inner) {
		inner.Close()
		return nil, ErrNotPlain
	}
	return inner, nil
}

func lstat(folder *os.Root, name string) (fs.FileInfo, error) {
	info, err := folder.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENAMETOOLONG) {
		return nil, ErrAbsent
	}
	return info, err
}

// Stat describes a plain file.
func (d *Dir) Stat(name string) (fs.FileInfo, error) {
	_, info, err := d.find(name)
	return info, err
}

func (d *Dir) find(name string) (*os.Root, fs.FileInfo, error) {
	folder, err := d.enter(path.Dir(name))
	if err != nil {
		return nil, nil, err
	}
	info, err := lstat(folder, path.Base(name))
	if err == nil && (!info.Mode().IsRegular() || isHardLinked(folder, info)) {
		return nil, nil, ErrNotPlain
	}
	return folder, info, err
}

// Read returns a plain file of at most limit bytes.
func (d *Dir) Read(name string, limit int) ([]byte, fs.FileMode, error) {
	folder, seen, err := d.find(name)
	if err != nil {
		return nil, 0, err
	} else if seen.Size() > int64(limit) {
		return nil, 0, ErrTooLarge
	}
	// A pipe that is put in its place now must not hold us up.
	file, err := folder.OpenFile(path.Base(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(seen, opened) {
		return nil, 0, ErrNotPlain
	}
	content := bytes.NewBuffer(make([]byte, 0, seen.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, int64(limit)+1)); err != nil {
		return nil, 0, err
	} else if content.Len() > limit {
		return nil, 0, ErrTooLarge
	}
	return content.Bytes(), seen.Mode(), nil
}

// Names lists what a plain folder holds.
func (d *Dir) Names(folder string) ([]string, error) {
	inside, err := d.enter(folder)
	if err != nil {
		return nil, err
	}
	file, err := inside.Open(".")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(0)
}
