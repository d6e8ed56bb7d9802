package process

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

func listProcesses(marker string) []processInfo {
	entries, _ := os.ReadDir("/proc") // without it, the group is still killed
	var processes []processInfo
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// "pid (name) state parent ...", and the name may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) < 2 {
			continue
		}
		parent, _ := strconv.Atoi(string(fields[1]))
		environ, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		processes = append(processes, processInfo{pid: pid, parent: parent, marked: bytes.Contains(environ, []byte(marker))})
	}
	return processes
}

// inSession finds the children that took a process group of their own, as timeout(1) does.
func inSession(leader int) (members []int) {
	entries, _ := os.ReadDir("/proc") // without it, the group is still killed
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if session, _ := unix.Getsid(pid); session == leader {
				members = append(members, pid)
			}
		}
	}
	return members
}
