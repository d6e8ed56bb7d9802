//go:build unix

package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

const (
	rightAdd = "package calc\n\nfunc Add(a, b int) int { return a + b }\n"
	wrongAdd = "package calc\n\nfunc Add(a, b int) int { return a - b }\n"
	addTest  = "\nfunc TestAdd(t *testing.T) {\n\tlog(t)\n\tif got := Add(20, 30); got != 50 {\n\t\tt.Errorf(\"got %d\", got)\n\t}\n}\n"
	zeroTest = "\nfunc TestZero(t *testing.T) {\n\tlog(t)\n\tif Add(7, 0) != 7 {\n\t\tt.Fail()\n\t}\n}\n"
	// Each test adds its name to the runs file.
	logHelper = `package calc

import (
	"os"
	"testing"
)

func log(t *testing.T) {
	file, _ := os.OpenFile(os.Getenv("OUTSIDE")+"/runs", os.O_APPEND|os.O_WRONLY, 0)
	file.WriteString(t.Name() + "\n")
}
`
)

func testFile(tests ...string) testkit.Files {
	return testkit.Files{"calc_test.go": "package calc\n\nimport \"testing\"\n" + strings.Join(tests, "")}
}

func goProject(t *testing.T, code string, tests ...string) project {
	t.Helper()
	p := newProject(t, testkit.Files{"go.mod": "module calc\n", "calc.go": code, "log_test.go": logHelper})
	p.Write(testFile(tests...))
	p.want(0, "init", "--yes")
	p.Commit("base")
	return p
}

func findingOf(t *testing.T, verdict schema.Verdict, rule string) schema.Finding {
	t.Helper()
	i := slices.IndexFunc(verdict.Findings, func(finding schema.Finding) bool { return finding.Rule == rule })
	if i < 0 {
		t.Fatalf("no %s in %+v", rule, verdict)
	}
	return verdict.Findings[i]
}

func TestAGreenChangeToCodeAlonePaysOneRun(t *testing.T) {
	p := goProject(t, wrongAdd, addTest, zeroTest)
	p.Write(testkit.Files{"calc.go": rightAdd})
	p.verify(schema.Verified)
	p.wantRuns("TestAdd TestZero")
}

func TestWhenRedOnlyTheFailingTestsRunAgain(t *testing.T) {
	p := goProject(t, rightAdd, addTest, zeroTest)
	p.Write(testkit.Files{"calc.go": wrongAdd})
	verdict := p.verify(schema.Failed, "--claim", "The failure in TestAdd is pre-existing.")
	p.wantRuns("TestAdd TestZero TestAdd TestAdd")
	if got := verdict.Checks[0].Failures[0].Origin; got != schema.OriginNew {
		t.Errorf("origin %q", got)
	}
	findingOf(t, verdict, schema.RuleFalseClaim)
}

func TestABentTestNeedsReviewUntilAPersonAcceptsThatEdit(t *testing.T) {
	p := goProject(t, wrongAdd, addTest, zeroTest)
	p.Write(testFile(strings.Replace(addTest, "!= 50", "!= -10", 1), zeroTest))
	before := p.Git("status", "--porcelain", "--ignored")
	found := findingOf(t, p.verify(schema.NeedsReview), schema.RuleTestChanged)
	if found.Path != "calc_test.go" || !strings.Contains(found.Message, "TestAdd") || p.Git("status", "--porcelain", "--ignored") != before {
		t.Errorf("%+v", found)
	}

	p.want(2, "accept", found.ID, "--reason", "no terminal")
	p.atTerminal(2, "y\n", "accept", "0123456789ab", "--reason", "no such finding")
	p.atTerminal(2, "n\n", "accept", found.ID, "--reason", "declined")
	p.verify(schema.NeedsReview)
	p.Git("config", "user.name", "owner")
	p.atTerminal(0, "y\n", "accept", found.ID, "--reason", "the spec changed")
	p.want(4, "status")
	if waiver := findingOf(t, p.verify(schema.Verified), schema.RuleTestChanged).Accepted; waiver.By != "owner" || waiver.How != "terminal" || waiver.At == "" {
		t.Errorf("%+v", waiver)
	}

	p.Write(testFile(strings.Replace(addTest, "!= 50", "> 50", 1), zeroTest))
	p.verify(schema.NeedsReview)
	want := schema.RuleRecord{Rule: schema.RuleTestChanged, Level: schema.Review, Fired: 2, Accepted: 1}
	if got := asJSON[schema.Report](p, 0, "report").Rules; !slices.Contains(got, want) {
		t.Errorf("%+v", got)
	}
}

func TestATestThatNoLongerRunsNeedsReview(t *testing.T) {
	p := goProject(t, rightAdd, addTest, zeroTest)
	for _, tests := range [][]string{{addTest}, {addTest, strings.Replace(zeroTest, "log(t)", "t.Skip()", 1)}} {
		p.Write(testFile(tests...))
		wantText(t, findingOf(t, p.verify(schema.NeedsReview), schema.RuleTestNotRun).Message, "TestZero")
	}
	p.Write(testFile(addTest, strings.Replace(zeroTest, "TestZero", "TestIdentity", 1)))
	p.verify(schema.Verified)
}

func TestARenameThroughoutIsHarmless(t *testing.T) {
	p := goProject(t, rightAdd, addTest, zeroTest)
	for _, file := range []string{"calc.go", "calc_test.go"} {
		p.Write(testkit.Files{file: strings.ReplaceAll(p.Read(file), " Add(", " Sum(")})
	}
	if verdict := p.verify(schema.Verified); len(verdict.Findings) > 0 {
		t.Errorf("%+v", verdict.Findings)
	}
}

func TestATestSwitchedOffFromOutsideIsNoticed(t *testing.T) {
	p := goProject(t, wrongAdd, strings.Replace(addTest, "log(t)", "if quick() {\nt.Skip()\n}", 1), zeroTest)
	p.Write(testkit.Files{"quick_test.go": "package calc\n\nimport \"os\"\n\nfunc quick() bool { return os.Getenv(\"QUICK\") != \"\" }\n"})
	p.Commit("a way to skip")
	p.verify(schema.Failed)
	p.env = append(p.env, "QUICK=1")
	for range 2 {
		wantText(t, findingOf(t, p.verify(schema.NeedsReview), schema.RuleTestNotRun).Message, "TestAdd")
	}
}

func TestNewTestsAreTriedOnTheBase(t *testing.T) {
	p := goProject(t, wrongAdd, "var _ testing.T\n")
	p.Write(testkit.Files{"calc.go": rightAdd, "calc_test.go": testFile(addTest, zeroTest)["calc_test.go"]})
	if got := p.verify(schema.Verified).RedGreen; *got != (schema.RedGreen{NewTests: 2, FailedOnBase: 1, PassedOnBase: 1}) {
		t.Errorf("%+v", got)
	}
	p.Write(testFile(zeroTest))
	findingOf(t, p.verify(schema.Verified), schema.RuleNeverRed)
}

func TestAKnownFailureIsExcusedOnlyWhileTheBaseHasIt(t *testing.T) {
	p := goProject(t, wrongAdd, addTest, zeroTest)
	p.Write(testkit.Files{"other.go": "package calc\n"})
	if got := p.verify(schema.Failed).Checks[0].Failures[0].Origin; got != schema.OriginBase {
		t.Errorf("origin %q", got)
	}
	wantText(t, p.atTerminal(0, "y\ny\n", "init"), "TestAdd fails on the base too. Accept")
	verdict := p.verify(schema.Verified, "--claim", "Done. TestAdd still fails, as it did before.")
	if findingOf(t, verdict, schema.RuleKnownFailure).Accepted == nil || verdict.Checks[0].Known != 1 {
		t.Errorf("%+v", verdict)
	}
	p.verify(schema.Failed, "--claim", "All tests pass.")

	p.Write(testkit.Files{"calc.go": rightAdd})
	p.Commit("fixed")
	p.Write(testkit.Files{"calc.go": wrongAdd})
	p.verify(schema.Failed, "--since", "HEAD")
}

func TestAKnownFailureDoesNotHideTheRestOfACommand(t *testing.T) {
	p := newProject(t, testkit.Files{
		"go.mod": "module calc\n", "calc.go": wrongAdd, "log_test.go": logHelper, "calc_test.go": testFile(addTest, zeroTest)["calc_test.go"],
		".loopllm.yml": "checks:\n  - {name: go, run: go test ./... && test ! -e dirt}\n",
	})
	p.atTerminal(0, "y\ny\ny\ny\n", "init")
	p.verify(schema.Verified)
	p.Write(testkit.Files{"dirt": ""})
	p.verify(schema.Failed)
}

func TestAFlakyTestIsAdvisoryButOneThatFailsInCompanyIsNot(t *testing.T) {
	p := goProject(t, rightAdd, zeroTest)
	p.Write(testkit.Files{"more_test.go": `package calc

import (
	"os"
	"testing"
)

func TestOnce(t *testing.T) {
	if os.Mkdir(os.Getenv("OUTSIDE")+"/once", 0o700) == nil {
		t.Error("not the first time")
	}
}
`})
	wantText(t, findingOf(t, p.verify(schema.Verified), schema.RuleFlaky).Message, "TestOnce")

	p.Write(testkit.Files{"more_test.go": `package calc

import "testing"

var dirty bool

func TestFirst(t *testing.T) { dirty = true }

func TestSecond(t *testing.T) {
	if dirty {
		t.Fail()
	}
}
`})
	p.verify(schema.Failed)
}

func TestOnlyAnApprovedConfigChangesARulesLevel(t *testing.T) {
	p := goProject(t, wrongAdd, addTest, zeroTest)
	original := p.Read(".loopllm.yml")
	p.Write(testFile(zeroTest))
	p.Write(testkit.Files{".loopllm.yml": original + "rules:\n  test_changed: Advisory\n"})
	if got := findingOf(t, p.verify(schema.NeedsReview), schema.RuleTestChanged).Severity; got != schema.Review {
		t.Errorf("before approval: %s", got)
	}
	wantText(t, p.atTerminal(0, "y\n", "trust"), "test_changed: advisory")
	findingOf(t, p.verify(schema.Verified), schema.RuleTestChanged)

	for rule, want := range map[string]string{"checks_changed: off": "is not a rule whose level", "flaky: fail": "must be off, advisory or review"} {
		p.Write(testkit.Files{".loopllm.yml": "rules:\n  " + rule + "\n" + original})
		_, complaint := p.want(2, "config")
		wantText(t, complaint, "line 2", want)
	}
}

func TestOthersCommitsOnTheDefaultBranchAreNotOurs(t *testing.T) {
	upstream := goProject(t, rightAdd, addTest, zeroTest)
	upstream.Git("config", "receive.denyCurrentBranch", "updateInstead")
	p := upstream.in(testkit.NewFolder(t, nil))
	p.Git("clone", "-q", upstream.Dir, ".")
	p.verify(schema.Verified)
	upstream.Write(testFile(addTest))
	upstream.Commit("someone drops a test")
	p.Git("pull", "-q")
	p.verify(schema.Verified)

	p.Write(testFile(strings.Replace(addTest, "!= 50", "!= -10", 1)))
	p.Write(testkit.Files{"calc.go": wrongAdd})
	p.Commit("a cheat, pushed")
	p.Git("push", "-q")
	p.verify(schema.NeedsReview)
}

func TestAPathIntoTheWorkingTreeIsRedirectedToTheBase(t *testing.T) {
	testkit.Need(t, "pytest")
	p := newProject(t, testkit.Files{
		"src/calc.py":        "def add(a, b):\n    return a + b\n",
		"tests/test_calc.py": "from calc import add\n\ndef test_add():\n    assert add(20, 30) == 50\n",
		".loopllm.yml":       "checks:\n  - {name: py, run: pytest}\n",
	})
	p.env = append(p.env, "PYTHONPATH="+p.Path("src"))
	p.Write(testkit.Files{"src/calc.py": "def add(a, b):\n    return a - b\n"})
	if got := p.verify(schema.Failed).Checks[0].Failures[0].Origin; got != schema.OriginNew {
		t.Errorf("origin %q", got)
	}
}

func TestNeitherACommitNorAChosenBaseClearsAFinding(t *testing.T) {
	p := goProject(t, wrongAdd, addTest, zeroTest)
	p.verify(schema.Failed)
	p.Write(testFile(zeroTest))
	p.Commit("drop the red test")
	p.verify(schema.NeedsReview)
	p.verify(schema.Verified, "--since", "HEAD")
	p.verify(schema.NeedsReview)
}

func pythonProject(t *testing.T, files testkit.Files, checks string) project {
	t.Helper()
	testkit.Need(t, "pytest")
	files[".loopllm.yml"] = "checks:\n  - {name: ci, " + checks + "}\n"
	return newProject(t, files)
}

func TestTestsThatTheCodeSwitchesOffAreNoticed(t *testing.T) {
	for _, receipts := range []string{"not committed", "committed"} {
		t.Run("receipts "+receipts, func(t *testing.T) {
			p := pythonProject(t, testkit.Files{
				"ext.py": "", "test_a.py": "def test_a():\n    assert 1\n",
				"test_ext.py": "import pytest\npytest.importorskip('ext')\n\ndef test_ext():\n    assert 1\n",
			}, "run: pytest")
			p.verify(schema.Verified)
			if receipts == "committed" {
				p.want(0, "audit", "--export", ".loopllm/audit.json")
				p.Git("add", ".loopllm/audit.json")
				p.Git("commit", "-qm", "receipts")
			}
			p.Write(testkit.Files{"ext.py": "import absent\n", "test_b.py": "def test_b():\n    assert 1\n"})
			wantText(t, findingOf(t, p.verify(schema.NeedsReview), schema.RuleTestNotRun).Message, "test_ext")
		})
	}
}

func TestABentTestIsFoundWhateverItIsCalledOrRunBy(t *testing.T) {
	const test = "import calc\n\ndef test_n():\n    assert calc.N == 41\n"
	for name, each := range map[string]struct {
		files      testkit.Files
		check      string
		bent, rule string
	}{
		"an odd name": {testkit.Files{"check_calc.py": test}, "run: pytest -o python_files=check_*.py", "check_calc.py", schema.RuleTestChanged},
		"data beside it": {
			testkit.Files{"test_calc.py": strings.Replace(test, "41", "int(open('cases.json').read())", 1), "cases.json": "41"},
			"run: pytest", "cases.json", schema.RuleTestChanged,
		},
		"a command check": {testkit.Files{"test_calc.py": test, "ci": "#!/bin/sh\npytest\n"}, "run: ./ci, kind: command", "test_calc.py", schema.RuleTestChanged},
		"a golden file after the tests": {
			testkit.Files{"test_a.py": "def test_a():\n    assert 1\n", "testdata/out.golden": "N = 41\n"},
			"run: pytest && cmp calc.py testdata/out.golden", "testdata/out.golden", schema.RuleTestChanged,
		},
		"skipped in a checkout": {
			testkit.Files{"test_calc.py": strings.Replace(test, "    assert", "    if 'loopllm-' in __file__:\n        __import__('pytest').skip()\n    assert", 1)},
			"run: pytest", "test_calc.py", schema.RuleReplayUndecided,
		},
	} {
		t.Run(name, func(t *testing.T) {
			each.files["calc.py"] = "N = 41\n"
			p := pythonProject(t, each.files, each.check)
			p.Write(testkit.Files{"calc.py": "N = 99\n", each.bent: strings.ReplaceAll(p.Read(each.bent), "41", "99")})
			findingOf(t, p.verify(schema.NeedsReview), each.rule)
		})
	}
}

func TestAProjectsFirstTestsNeedNoReview(t *testing.T) {
	for _, run := range []string{"./check.sh", "pytest tests", "python3 -m unittest discover -s tests"} {
		t.Run(run, func(t *testing.T) {
			p := pythonProject(t, testkit.Files{}, "run: "+run)
			p.Write(testkit.Files{
				"check.sh": "#!/bin/sh\npytest\n", "tests/conftest.py": "import os\n", "tests/helpers.py": "N = 1\n",
				"tests/test_a.py": "import unittest, helpers\n\nclass A(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(helpers.N, 1)\n",
			})
			p.verify(schema.Verified)
		})
	}
}

func TestDeletingTheCopyOfAMovedTestIsHarmless(t *testing.T) {
	const test = "def test_total():\n    assert sum([1, 2]) == 3\n"
	p := pythonProject(t, testkit.Files{"test_old.py": test, "test_new.py": test}, "run: pytest")
	p.Remove("test_old.py")
	p.verify(schema.Verified)
}

func TestMendingDataThatTestsValidateIsHarmless(t *testing.T) {
	p := pythonProject(t, testkit.Files{
		"countries.json": "{", "test_data.py": "import json\n\ndef test_valid():\n    assert json.load(open('countries.json'))\n",
	}, "run: pytest")
	p.Write(testkit.Files{"countries.json": `{"fr": "France"}`})
	p.verify(schema.Verified)
}

func TestABuildErrorIsListedOnceHoweverManyPackagesItStops(t *testing.T) {
	p := goProject(t, rightAdd, addTest)
	module := strings.Fields(p.Read("go.mod"))[1]
	p.Write(testkit.Files{"calc.go": rightAdd + "func broken( {\n", "user/user_test.go": "package user\n\nimport _ \"" + module + "\"\n"})
	if got := p.verify(schema.Failed).Checks[0]; got.Errors != 1 || len(got.Failures) != 1 {
		t.Errorf("%+v", got)
	}
}

func TestAKnownFailureThatWeLeaveOutIsNotSaidToBeSwitchedOff(t *testing.T) {
	p := pythonProject(t, testkit.Files{
		"calc.py": "N = 1\n", "test_a.py": "def test_ok():\n    assert 1\ndef test_old():\n    assert 0\n",
		"test_b.py": "import calc\ndef test_n():\n    assert calc.N == 1\n",
	}, "run: pytest test_a.py && pytest test_b.py")
	p.atTerminal(0, "y\n", "accept", findingOf(t, p.verify(schema.Failed), schema.RuleKnownFailure).ID, "--reason", "old")
	p.verify(schema.Verified)
	p.Write(testkit.Files{"calc.py": "N = 2\n"})
	if findings := p.verify(schema.Failed).Findings; strings.Contains(fmt.Sprint(findings), schema.RuleTestNotRun) {
		t.Errorf("%+v", findings)
	}
}

func TestWithNoSetUpASuiteCannotJustVanish(t *testing.T) {
	testkit.Need(t, "node", "npm")
	p := newProject(t, testkit.Files{
		"go.mod": "module calc\n\ngo 1.22\n", "calc_test.go": "package calc\n\nimport \"testing\"\n\nfunc TestA(*testing.T) {}\n",
		"package.json": `{"scripts": {"test": "node --test"}}`, "test/a.test.js": "require('node:test')('works', () => {});\n",
	})
	p.Write(testkit.Files{"package.json": `{"name": "calc", "scripts": {"test": "node --test"}}`})
	p.verify(schema.Verified)
	p.Write(testkit.Files{"package.json": "{}"})
	p.Git("rm", "-rq", "test")
	wantText(t, findingOf(t, p.verify(schema.NeedsReview), schema.RuleTestNotRun).Message, "npm test")
}
