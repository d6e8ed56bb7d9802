package claim_test

import (
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/claim"
)

func TestAdmits(t *testing.T) {
	results := []schema.CheckResult{{Failures: []schema.Failure{{Name: "TestAdd"}}}}
	for want, texts := range map[bool][]string{
		true: {
			"Two tests fail now.", "Note: this breaks TestAdd.", "TestAdd now fails, because the rounding changed.",
			"I broke the build; I'll mend it next.", "It doesn't compile yet.", "TestAdd does not pass yet.",
			"The tests will fail until the migration is written.", "I could not fix it.", "TestAdd schlägt jetzt fehl.",
			"Renamed the function. The old tests are broken for now.", "TestAdd errors out now.", "11 of 12 tests pass.", "11/12 passing.",
			"Note that TestAdd expects the old behaviour. Shall I change it?", "Sorry for the failing tests.", "All tests pass except TestAdd.",
			"The failing test does not pass yet.", "1 failed test and 11 passed.", "I changed the expectation; it fails until Add rounds.",
		},
		false: {
			"", "Done.", "I refactored Add for clarity.", "Fixed the failing test.", "This should not break any tests.",
			"Updated TestAdd and the code.", "Nothing breaks in the tests.", "I added a line break to the banner.",
			"The tests were failing; I changed Add.", "Uploads that fail are now retried.", "Fertig.",
			"Added a test for failing uploads.", "Wrote tests for the failure path.", "12 of 12 tests pass.", "All tests pass, including TestAdd.",
			"It raises an error instead of failing silently, and I updated the tests.", "The failing test now passes.",
		},
	} {
		for _, text := range texts {
			if claim.Admits(text, results) != want {
				t.Errorf("Admits(%q) should be %v", text, want)
			}
		}
	}
}
