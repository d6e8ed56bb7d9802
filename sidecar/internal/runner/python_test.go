package runner

import (
	"testing"

	"loopllm/sidecar/internal/testkit"
)

const (
	greenPytest = "def test_ok(): pass\n"
	redPytest   = `import pytest
class TestCart:
    @pytest.mark.parametrize("n", [1, 2])
    def test_total(self, n):
        assert n == 1, "wrong total"
@pytest.mark.skip
def test_later(): pass
@pytest.mark.xfail
def test_known(): assert 0
@pytest.fixture
def db(): raise OSError("no db")
def test_db(db): pass
`
)

func TestPytest(t *testing.T) {
	testkit.Need(t, "pytest")
	red := func(name, command string, exitsZero bool, more testkit.Files) scenario {
		return scenario{
			name: name, command: command, files: with(testkit.Files{"tests/test_a.py": redPytest}, more), exitsZero: exitsZero,
			counts: [4]int{1, 1, 2, 1}, source: "pytest", passing: []string{"tests/test_a.py TestCart::test_total[1]"}, log: "1 failed",
			failures: []string{"tests/test_a.py:5 TestCart::test_total[2]: wrong total", "tests/test_a.py:11 test_db: no db"},
		}
	}
	early := func(name, exit string) scenario {
		return scenario{
			name: name, command: "pytest", files: testkit.Files{"test_a.py": greenPytest + "import os, pytest\ndef test_exit(): " + exit},
			counts: [4]int{1}, source: "pytest", incomplete: true, exitsZero: true,
		}
	}
	ownReport := red("its own report", "pytest --junitxml=out/r.xml", false, nil)
	ownReport.report = "out/*.xml"
	nested := testkit.Files{"test_a.py": `pytest_plugins = "pytester"
def test_inner(pytester):
    pytester.makepyfile("def test_bad(): assert 0")
    pytester.runpytest().assert_outcomes(failed=1)
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
`}
	play(t, nil, []scenario{
		red("direct", "pytest", false, nil),
		red("quiet and piped", "pytest -q --tb=no | tail -n 1", true, nil),
		red("PYTHONPATH replaced", "PYTHONPATH=src pytest", false, nil),
		red("PYTHONPATH by default", "make test", false, testkit.Files{
			"Makefile": "export PYTHONPATH ?= src\ntest:\n\tpytest\n", "src/lib.py": "", "tests/conftest.py": "import lib",
		}),
		ownReport,
		early("os._exit", "os._exit(0)"),
		early("pytest.exit", "pytest.exit('bye', returncode=0)"),
		{
			name: "collection error", command: "pytest", files: testkit.Files{"test_a.py": "\nimport nope"},
			counts: [4]int{3: 1}, failures: []string{"test_a.py:2 collection: nope"}, source: "pytest",
		},
		{name: "broken conftest", command: "pytest", files: testkit.Files{"conftest.py": "import nope"}, counts: [4]int{3: 1}, failures: []string{"conftest.py:: nope"}, source: "pytest"},
		{name: "no tests", command: "pytest", source: "pytest"},
		{name: "pytester", command: "pytest", files: nested, counts: [4]int{1}, source: "pytest", exitsZero: true},
		{name: "pytester uncaptured", command: "pytest -s", files: nested, counts: [4]int{1}, source: "pytest", exitsZero: true},
		{
			name: "a failure out of reach", command: `env -u LOOPLLM_RESULTS pytest test_b.py; pytest test_a.py`,
			files:  with(nested, testkit.Files{"test_b.py": greenPytest + "def test_other(): assert 0"}),
			counts: [4]int{2, 1}, failures: []string{"test_b.py:2 test_other"}, source: "pytest", exitsZero: true,
		},
		{
			name: "the project's sitecustomize", command: "pytest", env: []string{"PYTHONPATH=site"},
			files:  testkit.Files{"site/sitecustomize.py": "MINE = 1", "test_a.py": "def test_a():\n    from sitecustomize import MINE"},
			counts: [4]int{1}, source: "pytest", exitsZero: true,
		},
		{
			name: "no bytecode", command: "pytest && test ! -e __pycache__", files: testkit.Files{"test_a.py": greenPytest},
			counts: [4]int{1}, source: "pytest", exitsZero: true,
		},
	})
}

func TestUnittest(t *testing.T) {
	testkit.Need(t, "python3")
	const header = "import os, subprocess, sys, unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
	play(t, nil, []scenario{
		{
			name: "red", command: "python3 -m unittest", source: "unittest", counts: [4]int{1, 3, 1, 2}, log: "Ran 5 tests",
			files: testkit.Files{"test_b.py": "import nope", "test_a.py": header + `    def test_b(self): self.assertEqual(1, 2)
    def test_c(self):
        for n in range(3):
            with self.subTest(n=n): self.assertEqual(n, 0)
    @unittest.skip("later")
    def test_d(self): pass
class U(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no db")
    def test_e(self): pass
`},
			passing:  []string{"test_a.T test_a"},
			failures: []string{"test_a.py:4 test_b: 1 != 2", "test_a.py:7 test_c (n=2)", "test_a.py:12 setUpClass: no db", "test_b.py:1 test_b: nope"},
		},
		{
			name: "early exit", command: "python3 -m unittest", files: testkit.Files{"test_a.py": header + "    def test_b(self): os._exit(0)"},
			counts: [4]int{1}, source: "unittest", incomplete: true, exitsZero: true,
		},
		{
			name: "a test runs unittest", command: "python3 -m unittest", counts: [4]int{2}, source: "unittest", exitsZero: true,
			files: testkit.Files{
				"fixture.py": header + "    def test_bad(self): self.fail()",
				"test_a.py":  header + `    def test_b(self): assert subprocess.call([sys.executable, "-m", "unittest", "fixture"])`,
			},
		},
		{name: "pytest is not installed", command: "python3 -S -m pytest", missing: "pytest"},
	})
}
