//go:build unix

package main

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

func residentBytes(ctx context.Context, pid int) (float64, error) {
	ps, err := execute(command(ctx, "", "ps", "-o", "rss=", "-p", strconv.Itoa(pid)))
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(ps.stdout), 64)
	return kibibytes * 1024, err
}

// peakBytes can overstate but not understate: the kernel gives the largest of
// the process, its children and, on Linux, this process when it started it.
func peakBytes(state *os.ProcessState) (float64, error) {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak, nil
	}
	return peak * 1024, nil
}
