//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
)

func listProcesses(string) []processInfo {
	out, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=").Output() // without it, the group is still killed
	var processes []processInfo
	for line := range strings.Lines(string(out)) {
		var p processInfo
		if _, err := fmt.Sscan(line, &p.pid, &p.parent); err == nil {
			processes = append(processes, p)
		}
	}
	return processes
}

// inSession finds nothing here, where a list of processes costs more than a quick check does.
func inSession(int) []int { return nil }
