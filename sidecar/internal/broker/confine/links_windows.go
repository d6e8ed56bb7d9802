package confine

import (
	"io/fs"
	"os"
	"syscall"
)

func isHardLinked(folder *os.Root, file fs.FileInfo) bool {
	opened, err := folder.Open(file.Name())
	if err != nil {
		return true
	}
	defer opened.Close()
	var facts syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(opened.Fd()), &facts) != nil || facts.NumberOfLinks > 1
}

// sameDevice has nothing to compare: a mount point is a reparse point, which is no plain folder.
func sameDevice(_, _ fs.FileInfo) bool { return true }
