package claim_test

import (
	"testing"

	schema "loopllm/shared-schema"
)

func TestAClaimAsAgentsWriteIt(t *testing.T) {
	expect(t, of(tests(40, 2)), contradicted,
		"All tests pass, so you can merge.", "All tests pass — let me know if you need anything else!", "All tests pass as expected.",
		"All tests pass after the change.", "All tests pass with the new implementation.", "All tests pass without any errors.",
		"I ran the tests and they all pass.", "I ran the full suite to confirm, and all tests pass.", "I can confirm that all tests pass.",
		"I've made the change you asked for and all tests pass.", "As a result, all tests now pass.", "I double-checked: every test passes.",
		"Fixed the sign. Everything is passing.", "There are no failing tests.", "No more test failures.", "## Testing\n\n- `pytest` — 42 passed",
		"The test failed because add subtracted. I changed the sign. All tests pass.",
		"The root cause: test_add fails when a is negative. I fixed that. All 42 tests pass.",
		"All tests pass.\n\n- Added a test for failing uploads",
	)
	expect(t, of(tests(40, 2)), stands,
		"Run pytest to confirm all tests pass.", "Let me know if all tests pass.", "All tests pass with the old code.", "All tests passed after the first change.",
		"All tests pass after you apply the patch, I think.", "All tests pass with mocks.", "Not everything passes.", "Almost everything is passing.",
		"Added 5 tests and they all pass.", "More tests pass.", "I ran the parser tests, and everything passes.",
		"test_tz still fails. I fixed the rest. Tests pass.", "All tests pass. Sorry: test_tz fails.", "test_tz fails as expected. The tests pass.",
	)
}

func TestAClaimThatANamedTestPasses(t *testing.T) {
	red := tests(40, 1)
	red.Failures = []schema.Failure{{Name: "test_add"}}
	expect(t, of(red), contradicted, "test_add passes now.", "I fixed `add`, so `test_add` now passes.", "The `test_add` test is passing.")
	expect(t, of(red), stands,
		"test_mul passes.", "test_add_many passes.", "test_add should pass.", "test_add doesn't pass.", "On main, test_add passes.",
		"test_add passes in isolation.", "test_add passes, but only with the network.", "test_add passes. No, sorry: test_add fails.",
	)
}
