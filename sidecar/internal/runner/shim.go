package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// shim puts a shell script first on PATH in the place of an installed program.
// settings are pairs of a name and a value, which the script gets as variables.
func (l *launch) shim(program, script string, settings ...string) error {
	original := lookUp(program, l.spec.Dir, l.env.get("PATH"))
	if onWindows || original == "" {
		return nil
	}
	_, err := l.putOnPath(program, script, append(settings, "real", original)...)
	return err
}

// putOnPath installs one of our shell scripts under a name, and returns its path.
func (l *launch) putOnPath(program, script string, settings ...string) (string, error) {
	body, err := plugins.ReadFile("plugins/" + script)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(l.spec.Scratch, "shims", program)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	text := "#!/bin/sh\n"
	for pair := range slices.Chunk(append(settings, "shims", folder), 2) {
		text += pair[0] + "=" + quote(pair[1]) + "\n"
	}
	l.env.prepend("PATH", folder, ":")
	// A process forked now would hold the file open, and running it would fail as "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	path := filepath.Join(folder, program)
	return path, os.WriteFile(path, append([]byte(text), body...), 0o700)
}

func quote(word string) string {
	if onWindows {
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
