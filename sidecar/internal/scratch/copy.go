package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What is over these bounds is left out. A link would let a test write to the working tree.
const (
	maxEntryFiles = 2000
	maxEntryBytes = 32 << 20
	maxTotalBytes = 128 << 20
)

var errTooBig = errors.New("too big to copy")

// copyIfSmall copies an ignored file or folder whole, or not at all.
func (f *furnisher) copyIfSmall(from, to string) error {
	names, size, err := f.survey(from)
	if err != nil {
		f.doubt(from, "was left out of the scratch checkout: "+err.Error())
		return nil
	}
	f.copiedBytes += size
	for _, name := range names {
		if !f.staysInCheckout(filepath.Dir(filepath.Join(to, name))) {
			continue
		}
		if err := unlessPresent(f.copyEntry, filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// survey lists what to furnish of a file or folder, relative to it.
func (f *furnisher) survey(top string) (names []string, size int64, err error) {
	err = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		litter := isLitter(file)
		if !litter {
			name, _ := within(top, file)
			names, size = append(names, name), size+info.Size()
		}
		switch {
		case len(names) > maxEntryFiles || size > maxEntryBytes || f.copiedBytes+size > maxTotalBytes:
			return errTooBig
		case entry.IsDir() && (litter || f.specialist(file) != nil):
			return fs.SkipDir
		}
		return nil
	})
	return names, size, err
}

func (f *furnisher) copyEntry(from, to string) error {
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case isLink(info.Mode()):
		return mirror{furnisher: f, source: f.origin, destination: f.checkout}.relink(from, to)
	case info.IsDir() && f.specialist(from) != nil:
		return f.specialist(from)(from, to)
	case info.IsDir():
		return os.Mkdir(to, 0o755)
	case !info.Mode().IsRegular():
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		f.doubt(from, "cannot be read")
		return nil
	}
	if name, _ := within(f.origin, from); inOutputFolder(name) || isBuiltCode(from, content) && !isSettings(name) {
		f.doubt(from, "is ignored code that may have been built from the working tree")
	}
	if err := writeFile(to, content, info.Mode()); err != nil {
		return err
	}
	// A build tool should find it older than the checkout's sources.
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

func inOutputFolder(file string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(filepath.Dir(file)), "/"), func(folder string) bool {
		return folder == "dist" || folder == "generated"
	})
}

// isSettings knows the code that people write for one machine and keep out of git.
func isSettings(file string) bool {
	words := strings.FieldsFunc(strings.ToLower(filepath.ToSlash(file)), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	return has("local", "settings", "secrets", "env", "scratch", "idea", "vscode", "husky") && !has("dist", "build", "out", "lib", "bin")
}

func isBuiltCode(file string, content []byte) bool {
	if name := filepath.Base(file); name == "_version.py" || strings.HasPrefix(name, ".pnp.") {
		return false
	}
	start := string(content[:min(len(content), 4)])
	return start == "\x7fELF" || start == "\xcf\xfa\xed\xfe" || slices.Contains(strings.Fields(
		".js .cjs .mjs .jsx .ts .tsx .py .go .rs .c .cc .cpp .h .java .cs .rb .php .wasm .class .jar .a .pyd .node .dll .dylib .exe",
	), filepath.Ext(file))
}
