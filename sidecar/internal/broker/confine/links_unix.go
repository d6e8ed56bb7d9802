//go:build unix

package confine

import (
	"io/fs"
	"os"
	"syscall"
)

func isHardLinked(_ *os.Root, file fs.FileInfo) bool { return file.Sys().(*syscall.Stat_t).Nlink > 1 }

// sameDevice is only for folders: overlayfs gives a file the device of its layer.
func sameDevice(a, b fs.FileInfo) bool {
	return a.Sys().(*syscall.Stat_t).Dev == b.Sys().(*syscall.Stat_t).Dev
}
