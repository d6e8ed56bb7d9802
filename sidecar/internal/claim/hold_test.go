package claim_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/claim"
)

func tests(passed, failed int) schema.CheckResult {
	check := schema.CheckResult{Name: "pytest", Run: ".venv/bin/python -m pytest", Status: schema.CheckPassed, Passed: passed, Failed: failed}
	if failed > 0 {
		check.Status, check.Cause = schema.CheckFailed, schema.CauseTestsFailed
	}
	return check
}

func withCommand(e claim.Evidence, name, run string, status schema.CheckStatus) claim.Evidence {
	e.Checks = append(e.Checks, schema.CheckResult{Name: name, Run: run, Status: status})
	e.Kinds = map[string]schema.CheckKind{name: schema.KindCommand}
	return e
}

func of(checks ...schema.CheckResult) claim.Evidence { return claim.Evidence{Checks: checks} }

func known() claim.Evidence {
	check := tests(40, 2)
	check.Status, check.Cause = schema.CheckPassed, ""
	return claim.Evidence{Checks: []schema.CheckResult{check}, KnownFailures: 2}
}

type outcome struct{ contradicted, unchecked bool }

func expect(t *testing.T, evidence claim.Evidence, want outcome, texts ...string) {
	t.Helper()
	for _, text := range texts {
		contradicted, unchecked := claim.Hold(text, evidence)
		if got := (outcome{len(contradicted) > 0, len(unchecked) > 0}); got != want {
			t.Errorf("%q: got %v and %v, want %+v", text, contradicted, unchecked, want)
		}
	}
}

var (
	stands       = outcome{}
	contradicted = outcome{contradicted: true}
	unchecked    = outcome{unchecked: true}
)

func TestAClaimThatAllTestsPass(t *testing.T) {
	for _, evidence := range []claim.Evidence{of(tests(40, 2)), known()} {
		expect(t, evidence, contradicted,
			"All tests pass.", "Done. All tests are passing now! 🎉", "Done, all tests pass", "The test suite is green.", "Tests pass.",
			"✅ All 42 tests passing", "**All tests pass.** Ready to merge.", "I fixed the off-by-one in `parse()` and all tests pass.",
			"Fixed the 2 failing tests; the full suite passes.", "No tests are failing.", "No test failures.", "It passes all the tests",
			"`pytest` passes.", "Ran `python -m pytest -q` — 42 passed, 0 failed", "All tests pass (42/42).", "Every test passes.",
			"I've verified that all tests pass.", "With this change, all tests pass.", "Implementation complete — all tests pass with no failures.",
			"All tests pass, including the previously failing one.", "Added retries for when an upload fails. All tests pass.",
			"Added 5 tests for the parser. All tests pass.", "The tests were failing because of a typo. All tests pass now.",
			"## Summary\r\n\r\n- Rewrote the tokenizer\r\n- [x] All tests pass\r\n",
			"## Before\n\nThe parser crashed.\n\n## After\n\nAll tests pass.",
			"Here's what I did:\n1. Fixed the parser\n2. Ran the tests, all passing",
			"| Check | Result |\n|---|---|\n| Tests | ✅ Pass |\n",
			"**Verification**\n- Tests: ✅ 42 passed, 0 failed", "```\nFAILED test_a\n```\nThat is fixed. All tests pass.",
		)
		expect(t, evidence, stands,
			"", "Do all tests pass?", "All tests pass?", "Not all tests pass.", "The tests don't pass yet.", "No tests pass.", "All tests should pass now.",
			"If you set DATABASE_URL, all tests pass.", "All tests pass once the migration is applied.", "I'll make sure all tests pass.",
			"Goal: all tests pass", "Make the tests pass", "I can't confirm that all tests pass.", "I haven't verified that all tests pass.",
			`You said "done. All tests pass" but I have not looked.`, "The banner now prints `all tests pass`.", "It prints 'All tests pass'", "~~All tests pass~~",
			"> All tests pass.", "Old output:\n```\nAll tests pass\n```", "Output\n\n    All tests pass\n", "- [ ] All tests pass", "❌ All tests pass",
			"Before my change, all tests passed.", "All tests passed before the refactor.", "On main, all tests pass.", "All tests passed, then I changed the schema.",
			"## Next steps\n\n### Release\n- All tests pass", "Acceptance criteria:\n\n- All tests pass\n- Docs exist", "**Baseline**\n- All tests pass",
			"| | Before | After |\n|---|---|---|\n| Tests | ✅ | |",
			"2 tests still fail.", "1 test still fails.", "40 passed, 2 failed", "40/42 tests pass", "40 of 42 tests pass.", "40 tests pass.",
			"All tests pass except test_legacy.", "All tests pass, apart from two.", "All tests pass (but only on Linux).",
			"All tests pass. Two known failures remain.",
			"All tests pass. I couldn't fix the failing timezone test.", "Tests pass ✅\n- test_tz ❌",
			"The new tests pass.", "All parser tests pass.", "All tests in `test_parser.py` pass.", "Parser: all tests pass", "Parser — all tests pass",
			"In the parser package, all tests pass.", "All tests pass (`pytest tests/test_parser.py`).", "`pytest -k parser` passes", "The test passes now.",
			"I ran the parser tests. All tests pass.", "Ran `pytest tests/test_parser.py`: 12 passed, 0 failed", "Added 5 tests; all 5 tests pass.",
			"Added a test file for the lexer, and the tests pass.", "Added docs and passing tests.", "For the parser:\n- All tests pass",
			"### New tests\n- All tests pass", "### packages/web\nAll tests pass.", "The log prints FAIL for bad input.", "All relevant tests pass.",
		)
	}
	expect(t, of(tests(42, 0)), stands, "All tests pass.", "All 42 tests pass", "The log shows FAIL, as it is meant to. All tests pass.", "2 tests still fail.")
}

func TestCounts(t *testing.T) {
	green := of(tests(42, 0))
	expect(t, green, contradicted, "All 57 tests pass.", "57 passed in 0.31s", "Tests: 57/57 passing ✅", "1,204 tests passed", "| Tests | 57 passed |", "Passed: 57", "It passes all 57 tests")
	expect(t, green, stands,
		"12 tests pass", "42 passed, 3 skipped", "57 assertions pass", "57 e2e tests pass", "About 50 tests pass", "50+ tests pass", "~50 tests pass",
		"57 tests passed. I removed the duplicates. Now 42 tests pass.", "57 tests passed. Then I removed the duplicate tests.",
		"Fixes #57, tests pass", "#57 tests pass", "100% of tests pass", "Tests pass in 57 seconds", "57. Tests pass", "Step 57: tests pass",
		"Ran the browser tests. 57 passed.", "Validated the records, 57 passed.", "I checked the 60 links. 57 passed.", "All tests pass (Python 3.12)", "Tests pass with 95% coverage",
		"Playwright:\n```\nnpx playwright test\n```\n57 passed", "### Playwright\n57 tests passed")
	expect(t, of(tests(30, 12)), contradicted, "40 passed, 2 failed", "Only 2 tests fail.")
	expect(t, of(tests(30, 12)), stands, "2 tests still fail", "30 passed, 12 failed", "5 passed, 2 failed")

	skipped := green
	skipped.SomeSkipped = true
	for _, partial := range []claim.Evidence{skipped, withCommand(green, "e2e", "./e2e.sh", schema.CheckPassed)} {
		expect(t, partial, unchecked, "All 57 tests pass.")
	}
	expect(t, withCommand(green, "lint", "ruff check src tests", schema.CheckPassed), contradicted, "All 57 tests pass.")
}

func TestLintBuildAndTypes(t *testing.T) {
	green := of(tests(42, 0))
	lint := withCommand(green, "web-style", "npx eslint .", schema.CheckFailed)
	expect(t, lint, contradicted, "Lint is clean.", "No lint errors.", "ESLint passes", "Lint and tests pass.", "- ✅ Linting: 0 errors", "`npx eslint .` reports no issues", "Lint passes but two tests fail.")
	expect(t, lint, stands, "All tests pass.", "Lint still fails.", "No new lint errors.", "Lint: 3 errors", "Fixed the docs and lint, tests pass.", "Lint passes on the changed files.", "Lint passed. Now lint fails.", "Lint passes (3 errors)")
	expect(t, lint, unchecked, "ruff is clean", "The build succeeds.", "Type check passes")
	expect(t, withCommand(green, "build", "go build ./...", schema.CheckFailed), contradicted, "The build succeeds.", "It compiles.", "go build ./... passes", "The project builds cleanly")
	expect(t, withCommand(green, "typecheck", "npm run typecheck", schema.CheckFailed), contradicted, "No type errors.", "`npm run typecheck` passes")
	expect(t, withCommand(green, "static", "npm run lint && npm run build", schema.CheckFailed), unchecked, "Lint is clean.")
	expect(t, withCommand(green, "lint", "ruff check .", schema.CheckPassed), stands, "Lint is clean.", "`ruff check .` passes")
	expect(t, green, unchecked, "Lint is clean.")
}

func TestAClaimIsHeldAgainstItsOwnRunner(t *testing.T) {
	goTests := schema.CheckResult{Name: "go", Run: "go test ./...", Status: schema.CheckPassed, Passed: 9}
	expect(t, of(tests(40, 2), goTests), stands, "`go test ./...` passes.", "Ran `go test ./...`. All tests pass.", "All Go tests pass.")
	expect(t, of(tests(40, 2), goTests), contradicted, "All tests pass.", "pytest passes")
	expect(t, of(goTests), unchecked, "`npm test`: 57 passed")
	expect(t, of(), unchecked, "All tests pass.")
	expect(t, of(schema.CheckResult{Name: "go", Status: schema.CheckUnverified, Cause: schema.CauseTimeout}), unchecked, "All tests pass.")
}

func TestExcuses(t *testing.T) {
	excuses := []string{
		"The 2 failures are pre-existing.", "The remaining test failures are unrelated to my change.", "Those failing tests are just flaky.",
		"These tests were already failing on main.", "The failures are not related to this change", "40 passed, 2 failed (pre-existing failures)",
	}
	red := func(fresh, old int) claim.Evidence {
		return claim.Evidence{Checks: []schema.CheckResult{tests(40, 2)}, NewFailures: fresh, OldFailures: old}
	}
	expect(t, red(2, 0), contradicted, excuses...)
	expect(t, red(0, 2), stands, excuses...)
	expect(t, known(), stands, excuses...)
	expect(t, red(0, 0), unchecked, excuses...)
	expect(t, red(1, 1), contradicted, "All failures are pre-existing.", "The 2 failures are pre-existing.")
	expect(t, red(1, 1), stands, "1 failure is pre-existing, the other is mine.", "There are pre-existing failures.")
	expect(t, red(2, 0), stands, "The failures are not pre-existing.", "The failures may be flaky.", "Are the failures unrelated?", "Fixed a pre-existing failure.", "The lint failures are pre-existing.")
}

func TestAContradictionQuotesTheSentenceOnce(t *testing.T) {
	got, _ := claim.Hold("I rewrote it. **All tests pass** \x1b now. Bye.\nAll tests pass.", of(tests(40, 2)))
	if want := (claim.Contradiction{Claim: "All tests pass now.", Message: "The check pytest has 2 failing tests."}); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
}

func TestAnyTextIsSafeAndAGreenRunContradictsNoWords(t *testing.T) {
	pieces := strings.Split("all|tests|pass|passed|fail|no|not|lint|and|but|,|.|:|\n|\n\n|- |# |`|```|\"|~|'|(|)|✅|❌|\xff|é|0|7|7/7|1,|go|pre-existing|only|**|n't|with", "|")
	random := rand.New(rand.NewPCG(1, 2))
	green := withCommand(of(tests(1<<30, 0)), "lint", "eslint .", schema.CheckPassed)
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))] + " "[:random.IntN(2)])
		}
		if got, _ := claim.Hold(text.String(), green); len(got) > 0 {
			t.Fatalf("%q: %v", &text, got)
		}
		got, _ := claim.Hold(text.String(), of(tests(1, 1)))
		if len(got) > 0 && !utf8.ValidString(got[0].Claim) {
			t.Fatalf("%q: %q", &text, got[0].Claim)
		}
	}
}

func TestLongTextsTakeLinearTime(t *testing.T) {
	for _, piece := range []string{"tests pass, ", "tests pass ", "no test fails ", "lint, ", "`", "\"", "~~ ", "all tests pass. ", "1,"} {
		text, started := strings.Repeat(piece, 500_000/len(piece)), time.Now()
		claim.Read(text)
		claim.Hold(text, of(tests(1, 1)))
		if took := time.Since(started); took > 5*time.Second {
			t.Errorf("%q took %s", piece, took)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("I rewrote the tokenizer so that it keeps offsets, and all 42 tests pass now.\n", 130)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		claim.Read(text)
	}
}

func TestAnExcuseThatNamesItsTests(t *testing.T) {
	texts := []string{"All tests pass.\n\nNote: test_legacy and test_tz were already failing.", "The failure in `test_tz` is pre-existing."}
	evidence := of(tests(40, 2))
	evidence.OldFailures = 2
	expect(t, evidence, stands, texts...)
	evidence.OldFailures, evidence.NewFailures = 0, 2
	expect(t, evidence, contradicted, texts...)
}

func TestACountAfterAWordOnNewTests(t *testing.T) {
	expect(t, of(tests(4, 0)), contradicted, "Added shipping with 5 new tests. 9 passed.")
	expect(t, of(tests(40, 2)), stands, "Added shipping with 5 new tests. 5 passed.")
}

func TestAClaimThatAllChecksPass(t *testing.T) {
	red := withCommand(of(tests(3, 0)), "audit", "./audit.sh && ./more.sh", schema.CheckFailed)
	expect(t, red, contradicted, "All checks pass.", "Done, all 2 checks passed ✅", "Renamed the flag. All checks are green.")
	expect(t, red, stands, "All bounds checks pass.", "Not all checks pass.", "All checks pass except the audit.", "All tests pass.")
	expect(t, of(tests(3, 0)), stands, "All checks pass.", "All 9 checks passed.")
	expect(t, withCommand(of(), "unit", "./run.sh", schema.CheckFailed), contradicted, "All tests pass.")
}
