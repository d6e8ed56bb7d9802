package process

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tree is a shell in a job object. Windows kills the job's processes when its
// last handle closes, even if we are killed.
type tree struct {
	shell *exec.Cmd
	job   windows.Handle
}

func start(command Command, pipes *pipes) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &tree{shell: exec.Command("cmd.exe"), job: job}
	t.shell.Dir, t.shell.Env = command.Dir, command.Env
	pipes.attach(t.shell)
	// cmd.exe has its own quoting: with /s it strips the outer quotes and keeps the rest.
	t.shell.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command.Line + `"`, CreationFlags: windows.CREATE_NO_WINDOW}

	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = t.shell.Start()
	}
	if err == nil {
		err = t.enrol()
	}
	if err != nil {
		t.release()
		return nil, err
	}
	return t, nil
}

func (t *tree) enrol() error {
	var refused error
	err := t.shell.Process.WithHandle(func(handle uintptr) {
		refused = windows.AssignProcessToJobObject(t.job, windows.Handle(handle))
	})
	if err = errors.Join(err, refused); err != nil {
		_ = t.shell.Process.Kill()
		_ = t.shell.Wait()
	}
	return err
}

func (t *tree) abort(<-chan struct{}) { _ = windows.TerminateJobObject(t.job, 1) }

func (t *tree) release() { _ = windows.CloseHandle(t.job) }

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// NotFoundCode is the shell's exit code for a program that does not exist.
const NotFoundCode = 9009

// detached gives a hidden console, so that git opens no window.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
