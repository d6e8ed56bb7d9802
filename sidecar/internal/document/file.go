package document

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"loopllm/sidecar/internal/textfile"
)

const maxFileMiB = 64

// ErrChanged means that another program wrote the file after it was read.
var ErrChanged = errors.New("another program keeps rewriting it")

// File is a text file as it was read.
type File struct {
	// Path has no symbolic links, so that writing leaves them in place.
	Path   string
	Exists bool
	// Text has no byte order mark.
	Text  string
	UTF16 bool

	raw      string
	mark     string
	encoding encoding.Encoding
}

// Read reads a file that need not exist.
func Read(path string) (File, error) {
	file := File{Path: Resolve(path), encoding: encoding.Nop}
	raw, err := textfile.ReadRaw(file.Path, maxFileMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if err != nil {
		return file, err
	}
	file.raw, file.Exists = string(raw), true
	for mark, encoding := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": encoding.Nop,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if strings.HasPrefix(file.raw, mark) {
			file.mark, file.encoding, file.UTF16 = mark, encoding, len(mark) == 2
		}
	}
	file.Text, err = file.encoding.NewDecoder().String(file.raw[len(file.mark):])
	if err != nil || file.encode(file.Text) != file.raw || strings.ContainsRune(file.Text, 0) {
		return file, errors.New("not UTF-8 or UTF-16 text")
	}
	return file, nil
}

// Resolve follows symbolic links, also to what does not exist yet.
func Resolve(path string) string { return resolve(path, 0) }

func resolve(path string, hops int) string {
	const maxHops = 40
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path || hops > maxHops {
		return path
	}
	dir := resolve(filepath.Dir(path), hops)
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return resolve(target, hops+1)
}

func (f File) encode(text string) string {
	encoded, _ := f.encoding.NewEncoder().String(text) // Read has tried it
	return f.mark + encoded
}

// Writable is an error for a file that is marked read-only, which a rename would get past.
func (f File) Writable() error {
	if info, err := os.Stat(f.Path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// Write replaces the text atomically, in the file's own encoding and mode. A new file is owner-only.
func (f File) Write(text string) error {
	encoded := f.encode(text)
	if err := f.stillAsRead(); err != nil {
		return err
	}
	return atomic.WriteFile(f.Path, strings.NewReader(encoded))
}

// Delete removes the file.
func (f File) Delete() error {
	if err := f.stillAsRead(); err != nil {
		return err
	}
	return errors.Unwrap(os.Remove(f.Path)) // the caller names the path
}

func (f File) stillAsRead() error {
	if now, err := os.ReadFile(f.Path); (err == nil) != f.Exists || string(now) != f.raw {
		return ErrChanged
	}
	return f.Writable()
}
