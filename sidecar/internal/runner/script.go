package runner

import (
	"slices"
	"strings"
)

// StopAtFailure makes a command of several lines fail when one of them does, as it would in a CI file.
// A shell would heed only the last line's exit code, and cmd.exe would run only the first line.
func StopAtFailure(command string) string { return stopAtFailure(command, onWindows) }

func stopAtFailure(command string, forCmd bool) string {
	if !strings.Contains(strings.TrimSpace(command), "\n") {
		return command
	} else if forCmd {
		return joinForCmd(command)
	}
	list := parseShellLine(command).statements
	if len(list) < 2 || list[0].Pos().Line() == list[len(list)-1].Pos().Line() || strings.Contains(command, "$?") {
		return command // it is one step, or minds its own exit codes
	}
	return "set -e; " + command
}

func joinForCmd(command string) (joined string) {
	separator := ""
	for line := range strings.Lines(command) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		step := strings.TrimSuffix(strings.TrimSuffix(line, " \\"), " ^")
		joined, separator = joined+separator+step, " && "
		if step != line || slices.Contains([]byte("&|"), line[len(line)-1]) {
			separator = " "
		}
	}
	return joined
}
