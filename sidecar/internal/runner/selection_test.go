package runner

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/testreport"
)

func ids(tests []testreport.Test) (list []string) {
	for _, test := range tests {
		list = append(list, test.Suite+" | "+test.Name)
	}
	slices.Sort(list)
	return list
}

// selectable is a project with two test files that each hold the tests "one" and "two". Only the first file's "two" fails.
type selectable struct {
	name, command string
	files         testkit.Files
	setUp         func(testkit.Folder)
	// second is the second file, and excluded one that the command does not run.
	second, excluded string
	// retried is how many tests run when the failed one is selected.
	retried    int
	cannotSkip bool
}

func selectables() []selectable {
	js := func(name, command, header string) selectable {
		return selectable{
			name: name, command: "npm test", setUp: testkit.Folder.LinkNodeModules, retried: 2,
			second: "test/b.test.js", excluded: "other/c.js", cannotSkip: name == "node:test",
			files: testkit.Files{
				"package.json":   script(command),
				"test/a.test.js": header + "describe('s (x)', () => { it('one', () => {}); it('two', () => { throw new Error('no'); }); });",
				"test/b.test.js": header + "describe('s (x)', () => { it('one', () => {}); it('two', () => {}); });",
				"other/c.js":     header + greenJS,
			},
		}
	}
	python := func(name, command string) selectable {
		const class = "import unittest\nclass T(unittest.TestCase):\n    def test_one(self): pass\n    def test_two(self): "
		return selectable{
			name: name, command: "make test", retried: 1, second: "tests/test_b.py", excluded: "other/test_c.py",
			files: testkit.Files{
				"Makefile": "test:\n\t@" + command + "\n", "tests/__init__.py": "",
				"tests/test_a.py": class + "self.fail()", "tests/test_b.py": class + "pass", "other/test_c.py": class + "pass",
			},
		}
	}
	golang := func(name, command string) selectable {
		const tests = "func TestOne(t *testing.T) {}\nfunc TestTwo(t *testing.T) "
		return selectable{
			name: name, command: command, retried: 1, second: "b/b_test.go", excluded: "c/c_test.go",
			files: testkit.Files{
				"go.mod": "module example.test/m\ngo 1.21\n", "Makefile": "test:\n\tgo test ./a ./b\n", "a/a.go": "package a\n",
				"a/a_test.go": goTest(tests + "{ t.Fail() }"), "b/b_test.go": goTest(tests + "{}"), "c/c_test.go": goTest(tests + "{}"),
			},
		}
	}
	crate := func(name string) string {
		return "[package]\nname = \"" + name + "\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"
	}
	return []selectable{
		js("Jest", "jest", ""), js("Vitest", "vitest run --globals --no-cache", ""), js("Mocha", "mocha", ""), js("node:test", "node --test", nodeHeader),
		python("pytest", "pytest tests"), python("unittest", "python3 -m unittest discover -s tests -t ."),
		golang("go", "go test ./a ./b"), golang("go behind make", "make test"),
		{
			name: "cargo", command: "cd rust && cargo test --no-fail-fast --test it", retried: 1, second: "rust/b/tests/it.rs", excluded: "rust/b/tests/c.rs",
			files: testkit.Files{
				"rust/Cargo.toml": "[workspace]\nmembers = [\"a\", \"b\"]\nresolver = \"2\"\n", "rust/a/Cargo.toml": crate("a"), "rust/b/Cargo.toml": crate("b"),
				"rust/a/tests/it.rs": "#[test] fn one() {}\n#[test] fn two() { panic!() }",
				"rust/b/tests/it.rs": "#[test] fn one() {}\n#[test] fn two() {}", "rust/b/tests/c.rs": "#[test] fn three() {}",
			},
		},
	}
}

func TestSelection(t *testing.T) {
	testkit.Need(t, "make", "npm", "pytest", "python3", "cargo")
	t.Parallel()
	for _, s := range selectables() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.check(t)
		})
	}
}

func (s selectable) check(t *testing.T) {
	origin, checkout := testkit.NewFolder(t, s.files), testkit.NewFolder(t, s.files)
	if s.setUp != nil {
		s.setUp(origin)
		s.setUp(checkout)
	}
	whole := execute(t, origin, scenario{command: s.command})
	all, failed := ids(whole.Report.Tests), withOutcome(whole.Report.Tests, testreport.Failed)
	if len(slices.Compact(slices.Clone(all))) != 4 || len(failed) != 1 || whole.CutShort {
		t.Fatalf("the whole run: %+v", whole)
	}
	run := func(what string, only *Selection, except []testreport.Test, passed, failed int) []testreport.Test {
		got := execute(t, checkout, scenario{command: s.command, only: only, except: except, origin: origin.Dir})
		r := got.Report
		if r.Passed != passed || r.Failed != failed || r.Skipped+len(r.Errors) > 0 || len(r.Tests) != passed+failed ||
			(got.exitCode == 0) != (failed == 0) || r.Incomplete+got.Problem+got.Unproven != "" {
			t.Errorf("%s: want %d passed and %d failed, got %+v", what, passed, failed, got)
		}
		for _, id := range ids(r.Tests) {
			if !slices.Contains(all, id) {
				t.Errorf("%s: %q is none of the working tree's ids %q", what, id, all)
			}
		}
		return r.Tests
	}
	for _, test := range run("files", &Selection{Files: []string{s.second, s.excluded, "gone/x_test.go"}}, nil, 2, 0) {
		if !strings.HasSuffix(s.second, test.File) || test.File == "" {
			t.Errorf("%s is in %q, want %q", test.Name, test.File, s.second)
		}
	}
	run("the failed test", &Selection{Tests: failed}, nil, s.retried-1, 1)
	run("nothing", &Selection{Files: []string{s.excluded}}, nil, 0, 0)
	if !s.cannotSkip {
		run("all but the failed test", nil, failed, 3, 0)
	}
}

func TestSelectionDetails(t *testing.T) {
	testkit.Need(t, "pytest")
	subtests := with(greenGo, testkit.Files{"a/a_test.go": goTest(`func TestA(t *testing.T) {
		t.Run("x (1)", func(t *testing.T) { t.Fail() }); t.Run("y", func(t *testing.T) {}) }
		func TestB(t *testing.T) {}`)})
	inA := func(name string) testreport.Test { return testreport.Test{Suite: "example.test/m/a", Name: name} }
	play(t, testkit.Folder.LinkNodeModules, []scenario{
		{
			name: "a failed subtest's siblings still run", files: subtests, command: "go test ./...",
			except: []testreport.Test{inA("TestA"), inA("TestA/x_(1)")}, counts: [4]int{3}, source: goSource, exitsZero: true,
		},
		{
			name: "the command's own -run stands", files: subtests, command: "go test -run TestB ./...",
			only: &Selection{Tests: []testreport.Test{inA("TestA")}}, counts: [4]int{1}, source: goSource, exitsZero: true,
		},
		{
			name: "a gate outside the runner gets a whole run", files: greenGo, command: "go test -coverprofile=c.out ./a && grep -q ' 1$' c.out",
			only: &Selection{Tests: []testreport.Test{inA("TestTwo")}}, counts: [4]int{2, 0, 1}, source: goSource, exitsZero: true,
		},
		{
			name: "an unselected file that cannot load", command: "pytest", files: testkit.Files{"test_a.py": greenPytest, "test_b.py": "import nope"},
			only: &Selection{Files: []string{"test_a.py"}}, counts: [4]int{1}, source: "pytest", exitsZero: true,
		},
		{
			name: "a collection error stands for its file", command: "pytest", files: testkit.Files{"test_a.py": greenPytest, "test_b.py": greenPytest},
			only: &Selection{Tests: []testreport.Test{{Suite: "test_a.py", Name: "collection"}}}, counts: [4]int{1}, source: "pytest", exitsZero: true,
		},
		{
			name: "a path in a test's name", command: "pytest", source: "pytest", exitsZero: true, counts: [4]int{1},
			files:  testkit.Files{"test_a.py": "import pytest\n@pytest.mark.parametrize('p', [__file__, __file__ + 'x'])\ndef test_p(p): assert p == __file__"},
			except: []testreport.Test{{Suite: "test_a.py", Name: "test_p[<root>/test_a.pyx]"}}, passing: []string{"test_a.py test_p[<root>/test_a.py]"},
		},
		{
			name: "Jest's coverage threshold", command: "npm test", only: &Selection{Files: []string{"a.test.js"}}, counts: [4]int{1}, source: "Jest", exitsZero: true,
			files: testkit.Files{
				"package.json": script("jest --coverage"), "a.test.js": "require('./lib.js');" + greenJS, "lib.js": "exports.f = () => { return 1; };",
				"jest.config.js": "module.exports = { coverageThreshold: { global: { statements: 100 } } };",
			},
		},
		{
			name: "namesakes in one file", command: "npm test", counts: [4]int{0, 2}, source: "Jest, Mocha", failures: []string{"a.test.js:2 same #2"},
			files:  testkit.Files{"package.json": script("jest; mocha a.test.js"), "a.test.js": strings.Repeat("it('same', () => { throw new Error('no'); });\n", 2)},
			except: []testreport.Test{{Suite: "a.test.js", Name: "same"}},
		},
		{
			name: "a compiled test", command: "node --test dist/*.js", only: &Selection{Files: []string{"src/a.test.ts"}}, counts: [4]int{1}, source: "node:test", exitsZero: true,
			files: testkit.Files{"dist/a.test.js": nodeHeader + greenJS, "dist/b.test.js": nodeHeader + redJS},
		},
	})
}

func TestDocTestsKeepTheirNamesWhenLinesMove(t *testing.T) {
	testkit.Need(t, "cargo")
	t.Parallel()
	const example = "/// ```\n/// assert!(true);\n/// ```\n"
	project := testkit.NewFolder(t, testkit.Files{
		"Cargo.toml": "[package]\nname = \"cart\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", "src/lib.rs": example + example + "pub fn add() {}",
	})
	got := execute(t, project, scenario{command: "cargo test --doc"})
	if diff := cmp.Diff([]string{"cart doc | src/lib.rs - add", "cart doc | src/lib.rs - add #2"}, ids(got.Report.Tests)); diff != "" {
		t.Error(diff, got.log)
	}
}
