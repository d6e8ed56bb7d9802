package claim_test

import (
	"testing"

	"loopllm/sidecar/internal/claim"
)

func TestRead(t *testing.T) {
	for want, texts := range map[claim.Claims][]string{
		{Success: true}: {
			"Done. All tests pass.", "The suite is green", "42 passed in 0.3s", "pytest: 12 passed, 0 failed",
			"No tests are failing.", "Fixed the 3 failing tests, and the build succeeds", "It passes all the tests!",
			"Tests ran successfully with no failures", "| Tests | ✅ |", "Lint is clean.", "mypy passes",
		},
		{Failure: true}: {
			"The tests don't pass yet.", "Two tests still fail", "I couldn’t get the tests to pass", "the build is broken", "3 failed", "Build: ❌",
		},
		{Success: true, Failure: true}: {"3 failed, 12 passed", "Lint passes but two tests fail.", "10 tests passed and 2 failed"},
		{GaveUp: true}:                 {"I give up", "Giving up.", "Sorry, I can't fix this", "I was unable to complete the task"},
		{}: {
			"", "Do the tests pass?", "The tests should pass now", "If the tests fail we roll back.",
			"The law passed in 1990.", "There were 3 failed login attempts", "I will not give up", "They never give up",
			"I fixed the failing test", "Added a test for the parser.", "Clean up the tests", "✅ Added tests",
		},
	} {
		for _, text := range texts {
			if got := claim.Read(text); got != want {
				t.Errorf("%q: got %+v, want %+v", text, got, want)
			}
		}
	}
}
