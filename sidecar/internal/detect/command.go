package detect

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// quote makes a word of a name from the repository. It prefers double quotes,
// which sh and cmd.exe both understand, because the command gets committed.
func quote(word string) string {
	plain := func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("_-./:=@+", r) }
	switch {
	case word != "" && strings.TrimFunc(word, plain) == "":
		return word
	case onWindows || !strings.ContainsAny(word, "$`\\\"!"):
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// fileArgument is quote for a path, which must not be taken for an option.
func fileArgument(file string) string {
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	return quote(file)
}

// programAt is how a command that runs in dir calls a program of the repository.
func programAt(dir, program string) string {
	rel := relative(dir, program)
	if !strings.Contains(rel, "/") {
		rel = "./" + rel
	}
	return quote(filepath.FromSlash(rel))
}

// wrapperOr calls the build tool's wrapper script, if the project has one.
func (r *repository) wrapperOr(tool, dir, unixScript, windowsScript string) string {
	script := unixScript
	if onWindows {
		script = windowsScript
	}
	wrapper, found := r.nearest(dir, script)
	switch {
	case !found:
		return tool
	case isProgram(r.absolute(wrapper)):
		return programAt(dir, wrapper)
	}
	// Committed from Windows, it has lost its executable bit.
	return "sh " + programAt(dir, wrapper)
}

// canRun reports whether a program is on the project's PATH.
func (r *repository) canRun(program string) bool {
	endings := []string{""}
	if onWindows {
		endings = []string{".exe", ".cmd", ".bat"}
	}
	for _, dir := range filepath.SplitList(r.searchPath) {
		for _, ending := range endings {
			if filepath.IsAbs(dir) && isProgram(filepath.Join(dir, program+ending)) {
				return true
			}
		}
	}
	return false
}

func isProgram(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular() && (onWindows || info.Mode()&0o111 != 0)
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasExtension(file string, extensions ...string) bool {
	return slices.Contains(extensions, path.Ext(file))
}
