package runner

import (
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestEndsWithItsRunner(t *testing.T) {
	project := testkit.NewFolder(t, testkit.Files{
		"package.json": "\ufeff" + `{"scripts": {"test": "npm run unit", "unit": "tsc && jest", "hooked": "jest", "posthooked": "eslint .", "loop": "npm run loop"}}`,
		"Makefile":     "test:\n\t@go vet ./...\n\tgo test ./...\nmore:\n\tpytest\n\n\tmypy .\nafter: test\n\tpytest\n",
	})
	for command, want := range map[string]bool{
		"go test ./...": true, "cd x && A=1 pytest -q": true, "uv run --frozen pytest": true, "npm test": true, "make test": true,
		"pytest && mypy .": false, "pytest; jest": false, "pytest || true": false, "npm run hooked": false, "npm run loop": false,
		"make more": false, "make after": false, "./test.sh": false, "pnpm -r test": false, "npm test --workspaces": false,
		"pytest && for x in a; do ./$x; done": false, "npx c8 mocha": false, "": false,
	} {
		if got := endsWithItsRunner(command, project.Dir); got != want {
			t.Errorf("%q: got %v", command, got)
		}
	}
}

func TestCutShort(t *testing.T) {
	testkit.Need(t, "pytest", "cargo")
	t.Parallel()
	project := testkit.NewFolder(t, testkit.Files{
		"go.mod": "module m\n", "red/a_test.go": goTest("func TestA(t *testing.T) { t.Fail() }"),
		"panics/a_test.go": goTest("func TestA(t *testing.T) { panic(1) }\nfunc TestB(t *testing.T) {}"),
		"test_a.py":        "def test_bad(): assert 0\n" + greenPytest, "package.json": "{}", "a.test.js": redJS,
		"Cargo.toml": "[package]\nname = \"a\"\nversion = \"0.1.0\"\n", "src/lib.rs": "#[test] fn a() { panic!() }",
	})
	project.LinkNodeModules()
	for _, command := range []string{
		"go test ./panics", "go test -failfast ./red", "pytest -x", "pytest && ./later", "cargo test --lib",
		"node_modules/.bin/mocha --bail a.test.js", "node_modules/.bin/jest --bail", "node_modules/.bin/vitest run --globals --no-cache --bail 1",
	} {
		if got := execute(t, project, scenario{command: command}); !got.CutShort || got.Report.Failed != 1 {
			t.Errorf("%s: %+v", command, got)
		}
	}
}
