package testkit

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

// Eventually waits for a condition, and fails the test if it never comes true.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Gone reports whether the process with that id has ended.
func Gone(pid string) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return len(state) == 0 || strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
}
