//go:build unix

package process_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"loopllm/sidecar/internal/process"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func TestExitCodeAndOutput(t *testing.T) {
	for line, want := range map[string]int{"exit 3": 3, "kill -9 $$": 137, "no-such-program 2>/dev/null": process.NotFoundCode, "cat": 0} {
		var output strings.Builder
		code, err := process.Run(t.Context(), process.Command{Line: "echo out; echo err >&2; " + line, Env: os.Environ(), Output: &output})
		if err != nil || code != want || output.String() != "out\nerr\n" {
			t.Errorf("%s: exit %d, %v, %q", line, code, err, &output)
		}
	}
}

func TestCancellingKillsTheWholeTree(t *testing.T) {
	testkit.Need(t, "setsid", "ps")
	folder := testkit.NewFolder(t, testkit.Files{"pids": "", "stay": "#!/bin/sh\ntrap '' TERM\necho $$ >> pids\nexec sleep 300\n"})
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		// A child, one in its own session with no environment, and an orphaned daemon.
		line := "./stay & env -i setsid ./stay & (setsid ./stay &); wait"
		_, err := process.Run(ctx, process.Command{Line: line, Dir: folder.Dir, Env: os.Environ(), Output: io.Discard})
		done <- err
	}()
	testkit.Eventually(t, "all have started", func() bool { return len(strings.Fields(folder.Read("pids"))) == 3 })
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	for _, pid := range strings.Fields(folder.Read("pids")) {
		testkit.Eventually(t, pid+" is gone", func() bool { return testkit.Gone(pid) })
	}
}

func TestABackgroundChildNeitherHangsTheRunNorOutlivesIt(t *testing.T) {
	var output strings.Builder
	if _, err := process.Run(t.Context(), process.Command{Line: "sleep 300 & echo $!", Env: os.Environ(), Output: &output}); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the child is gone", func() bool { return testkit.Gone(strings.TrimSpace(output.String())) })
}

func TestInputAndSeparateErrors(t *testing.T) {
	input := strings.Repeat("more than a pipe holds\n", 20_000)
	for line, want := range map[string]string{"cat": input, "true": ""} {
		var output, errs strings.Builder
		command := process.Command{Line: line + "; echo err >&2", Env: os.Environ(), Input: input, Output: &output, Errors: &errs}
		if code, err := process.Run(t.Context(), command); err != nil || code != 0 || output.String() != want || errs.String() != "err\n" {
			t.Errorf("%s: exit %d, %v, %d bytes, %q", line, code, err, output.Len(), &errs)
		}
	}
}
