package process

import (
	"os"
	"os/exec"
)

// Detach starts this program again with other arguments, so that it can outlive
// this process and whatever its caller does to it. The channel closes when it ends.
func Detach(dir string, args ...string) (<-chan struct{}, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: program, Args: append(os.Args[:1:1], args...), Dir: dir, SysProcAttr: detached()}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it leaves its result elsewhere
		close(ended)
	}()
	return ended, nil
}
