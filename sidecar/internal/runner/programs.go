package runner

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Programs looks for the programs that a command line is sure to call, without running
// any. It leaves out those that an earlier part of the line may provide or make needless.
func Programs(line, dir string, env []string) (found, missing []string) {
	builtins := strings.Fields(": [ cd echo exit false printf pushd popd pwd set test trap true ulimit umask unset wait")
	takeOver := strings.Fields(". source eval command call")
	if strings.Contains(line, "PATH=") || strings.Contains(line, "||") || strings.Contains(line, "()") {
		return nil, nil
	}
	for i, c := range parseShellLine(line).calls {
		name := c.word(0)
		if name == "exec" || name == "env" {
			name = c.word(1)
		}
		if slices.Contains(takeOver, name) {
			break
		}
		relative := strings.ContainsAny(name, `/\`) && !filepath.IsAbs(name)
		if name == "" || strings.ContainsAny(name, "=~*") || name[0] == '-' || slices.Contains(builtins, name) || relative && i > 0 {
			continue
		}
		if path := lookUp(name, dir, environment(env).get("PATH")); path != "" {
			found = append(found, path)
		} else {
			missing = append(missing, name)
		}
	}
	return found, missing
}

// lookUp is exec.LookPath for another PATH and working folder.
func lookUp(name, dir, searchPath string) string {
	folders := filepath.SplitList(searchPath)
	if strings.ContainsAny(name, `/\`) {
		folders = []string{""}
	} else if onWindows {
		folders = slices.Insert(folders, 0, "")
	}
	for _, folder := range folders {
		candidate := filepath.Join(folder, name)
		if !filepath.IsAbs(candidate) {
			candidate = filepath.Join(dir, candidate)
		}
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}
