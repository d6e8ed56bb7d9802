package scratch

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxScriptBytes tells a launcher or a path file from a program.
const maxScriptBytes = 256 << 10

// mirror rebuilds a folder of installed dependencies as real folders full of
// links. What a tool then creates in it stays in the checkout.
type mirror struct {
	*furnisher
	source, destination string
	// treat says what becomes of an entry that is not a link. name is relative to source.
	treat func(name string, entry fs.DirEntry) treatment
}

type treatment int

const (
	linked treatment = iota
	descended
	// repointed is a copy in which origin's paths have become the checkout's.
	repointed
	omitted
)

func (m mirror) folder(name string) error {
	entries, err := os.ReadDir(filepath.Join(m.source, name))
	if err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(m.destination, name), 0o755); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := m.entry(filepath.Join(name, entry.Name()), entry); err != nil {
			return err
		}
	}
	return nil
}

func (m mirror) entry(name string, entry fs.DirEntry) error {
	from, to := filepath.Join(m.source, name), filepath.Join(m.destination, name)
	treatment := m.treat(filepath.ToSlash(name), entry)
	switch {
	case treatment == omitted:
		return nil
	case isLink(entry.Type()):
		return m.relink(from, to)
	case treatment == descended:
		return m.folder(name)
	case treatment == repointed:
		return m.copyRepointed(from, to)
	}
	return os.Symlink(from, to)
}

// isLink takes in Windows junctions, which are irregular files.
func isLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// relink copies a link. One that leads into origin leads into the checkout instead.
func (m mirror) relink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(from), target)
	}
	return os.Symlink(m.counterpart(target), to)
}

func (m mirror) counterpart(target string) string {
	if name, ok := within(m.source, target); ok {
		return filepath.Join(m.destination, name)
	}
	name, ok := within(m.origin, target)
	if !ok {
		name, ok = within(m.origin, resolve(target))
	}
	if ok {
		return filepath.Join(m.checkout, name)
	}
	return target
}

func (m mirror) copyRepointed(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() > maxScriptBytes {
		return os.Symlink(from, to)
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if !bytes.Contains(content, []byte{0}) {
		content = []byte(m.repoint(string(content)))
	}
	return writeFile(to, content, info.Mode())
}

func (m mirror) repoint(text string) string {
	var pairs []string
	for _, move := range [][2]string{{m.source, m.destination}, {m.origin, m.checkout}, {m.spelledOrigin, m.checkout}} {
		// The ending keeps a neighbour such as origin-tools out of it.
		for _, ending := range []string{"/", `\`, "\n", "\r", `"`, "'", ":"} {
			pairs = append(pairs, move[0]+ending, move[1]+ending)
		}
	}
	repointed := strings.TrimSuffix(strings.NewReplacer(pairs...).Replace(text+"\n"), "\n")
	return withWorkingShebang(repointed, m.destination)
}

func writeFile(path string, content []byte, mode fs.FileMode) error {
	// A process forked now would hold the file open, and running it would fail as "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, mode.Perm()|0o200)
}
