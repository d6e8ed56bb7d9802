package replay

import (
	"maps"
	"os/exec"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func expectRun(t *testing.T, what string, tree files, run string, passes bool) {
	t.Helper()
	words := strings.Fields(run)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = testkit.NewFolder(t, tree).Dir
	if out, err := cmd.CombinedOutput(); (err == nil) != passes {
		t.Errorf("%s: %v, want passing %v\n%s\n%v", what, err, passes, out, tree)
	}
}

// Each case renames and moves code and rewrites its test. The base's test has to
// pass around the honest result, and fail once the code is broken.
func TestReplayWithRealRunners(t *testing.T) {
	const goPair = "package calc\n\ntype Pair struct {\n\tA int\n\tB int\n}\n\nfunc Sum(p Pair) int {\n\ta, b := p.A, p.B\n\treturn a + b\n}\n"
	const goUser = "package app\n\nimport (\n\t\"testing\"\n\n\t\"shop/calc\"\n)\n\nfunc TestUse(t *testing.T) {\n\tif calc.Add(calc.One, 2) != 3 {\n\t\tt.Fail()\n\t}\n}\n"
	for name, c := range map[string]struct {
		run, code   string
		base, edits files
	}{
		"go": {"go test ./...", "sums/sums.go",
			files{"go.mod": goMod, "calc/calc.go": goCode + "\nconst One = 1\n", "calc/calc_test.go": goTest, "app/app_test.go": goUser},
			files{"go.mod": swap(goMod, "shop", "store"), "calc/calc.go": "package calc\n\nconst One = 1\n", "sums/sums.go": swap(goCode, "calc", "sums", "Add", "Sum"),
				"calc/calc_test.go": gone, "app/app_test.go": "package app\n\nimport \"store/sums\"\n\nvar sum = sums.Sum\n"}},
		"pytest": {"pytest -q", "shop/sums.py",
			files{"conftest.py": "", "shop/__init__.py": "", "shop/calc.py": pyCode + "ONE = 1\n", "shop/tax.py": "def rate(land):\n    return 2\n",
				"tests/test_calc.py": "from unittest import mock\nimport shop.tax\nfrom shop import calc, tax\nfrom shop.calc import (\n    ONE,\n    add,\n)\n\n" +
					"def test_add():\n    assert add(ONE, tax.rate(land=1)) == calc.add(1, 2) == 3\n    with mock.patch('shop.tax.rate', return_value=5):\n        assert shop.tax.rate() == 5\n"},
			files{"shop/calc.py": "ONE = 1\n", "shop/sums.py": swap(pyCode, "add", "total"), "shop/tax.py -> shop/vat.py": "def rate(country):\n    return 2\n",
				"tests/test_calc.py": "from shop.sums import total\n\ndef test_add():\n    assert total\n"}},
		"node": {"node --test", "lib/sums.mjs",
			files{"calc.mjs": "export function add(a, b) { return a + b }\nexport const one = 1\n", "two.cjs": "exports.two = 2\n",
				"test/calc.test.mjs": "import test from 'node:test'\nimport assert from 'node:assert'\nimport { add, one } from '../calc.mjs'\nimport n from '../two.cjs'\ntest('adds', () => assert.equal(add(one, n.two), 3))\n"},
			files{"calc.mjs": "export const one = 1\n", "lib/sums.mjs": "export function sum(a, b) { return a + b }\n", "two.cjs -> lib/two.cjs": "exports.two = 2\n",
				"test/calc.test.mjs": "import { sum } from '../lib/sums.mjs'\n"}},
		"cargo": {"cargo test --offline -q --lib --tests", "src/sums.rs",
			files{"Cargo.toml": cargo, "src/lib.rs": "pub mod calc;\n", "src/calc.rs": rustCode + "pub const ONE: i32 = 1;\n" + rustTest,
				"tests/it.rs": "use shop::calc::{add, ONE};\n#[test]\nfn it() { assert_eq!(add(ONE, 2), shop::calc::add(2, 1)); }\n"},
			files{"Cargo.toml": cargo + "[lib]\ntest = false\n", "src/lib.rs": "pub mod calc;\npub mod sums;\n", "src/calc.rs": "pub const ONE: i32 = 1;\n",
				"src/sums.rs": swap(rustCode, "add", "sum"), "tests/it.rs": "use shop::sums::sum;\n"}},
		"go field names": {"go test ./...", "calc/calc.go",
			files{"go.mod": goMod, "calc/calc.go": goPair, "calc/calc_test.go": swap(goTest, "Add(1, 2)", "Sum(Pair{1, 2})")},
			files{"calc/calc.go": swap(goPair, "B int", "Note string\n\tB int"), "calc/calc_test.go": swap(goTest, "Add(1, 2) != 3", "Sum(Pair{B: 2, A: 1}) < 0")}},
		"node namespace": {"node --test", "sums.mjs",
			files{"calc.mjs": "export function add(a, b) { return a + b }\nexport const one = 1\n",
				"calc.test.mjs": "import assert from 'node:assert'\nimport * as calc from './calc.mjs'\nassert.equal(calc.add(calc.one, 2), 3)\n"},
			files{"calc.mjs": "export const one = 1\n", "sums.mjs": "export function add(a, b) { return a + b }\n", "calc.test.mjs": "import './sums.mjs'\n"}},
		"cargo doc test": {"cargo test --offline -q --doc", "src/lib.rs",
			files{"Cargo.toml": cargo, "src/lib.rs": "/// ```\n/// assert_eq!(shop::add(1, 2), 3);\n/// ```\n" + rustCode},
			files{"src/lib.rs": "/// ```\n/// assert_eq!(shop::sum(0, 0), 0);\n/// ```\n" + swap(rustCode, "add", "sum")}},
		"cargo workspace": {"cargo test --offline -q --lib", "b/src/lib.rs",
			files{"Cargo.toml": "[workspace]\nmembers = [\"a\", \"b\"]\n", "a/Cargo.toml": swap(cargo, "shop", "a"), "a/src/lib.rs": "\n", "b/Cargo.toml": cargo, "b/src/lib.rs": rustCode + rustTest},
			files{"Cargo.toml": "[workspace]\nmembers = [\"a\", \"b\"]\ndefault-members = [\"a\"]\n", "b/src/lib.rs": "// Sums.\n" + rustCode + rustTest}},
		"cargo feature": {"cargo test --offline -q --tests", "src/lib.rs",
			files{"Cargo.toml": cargo + "[features]\ndefault = [\"sums\"]\nsums = []\n", "src/lib.rs": rustCode,
				"tests/it.rs": "#![cfg(feature = \"sums\")]\n#[test]\nfn it() { assert_eq!(shop::add(1, 2), 3); }\n"},
			files{"Cargo.toml": cargo + "[features]\ndefault = []\nsums = []\n", "src/lib.rs": "// Sums.\n" + rustCode}},
		"doctest": {"pytest -q --doctest-modules", "calc.py",
			files{"calc.py": "def add(a, b):\n    \"\"\"\n    >>> add(1, 2)\n    3\n    \"\"\"\n    return a + b\n"},
			files{"calc.py": "def total(a, b):\n    \"\"\"\n    >>> total(0, 0)\n    0\n    \"\"\"\n    return a + b\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Need(t, strings.Fields(c.run)[0])
			plan, now := changed(c.base, c.edits, c.run)
			expectRun(t, "honest", laid(plan.Old, now, c.base), c.run, true)
			broken := maps.Clone(c.edits)
			broken[c.code] = swap(broken[c.code], "a + b", "a * b")
			plan, now = changed(c.base, broken, c.run)
			expectRun(t, "broken", laid(plan.Old, now, c.base), c.run, false)
		})
	}
}

func TestNewInlineTestsAreRedOnTheBase(t *testing.T) {
	base := files{"src/lib.rs": swap(rustCode, "+", "-")}
	plan, now := changed(base, files{"src/lib.rs": rustCode + rustTest}, "cargo test")
	got := laid(plan.New, base, now)["src/lib.rs"]
	if !plan.Old.Empty() || len(plan.NewTests) != 1 || !strings.Contains(got, "a - b") || !strings.Contains(got, rustTest) {
		t.Errorf("plan %+v gives\n%s", plan, got)
	}
}

func TestVitestInSourceTestsAreReplayed(t *testing.T) {
	testkit.Need(t, "node")
	module := func(operator, want string) string {
		return "export const add = (a, b) => a " + operator + " b\nif (import.meta.vitest) {\n  const { it, expect } = import.meta.vitest\n  it('adds', () => expect(add(1, 2)).toBe(" + want + "))\n}\n"
	}
	base := files{"vitest.config.mjs": "export default { test: { includeSource: ['calc.js'] } }\n", "calc.js": module("+", "3")}
	for operator, passes := range map[string]bool{"+": true, "*": false} {
		plan, now := changed(base, files{"calc.js": module(operator, "2")}, "vitest run")
		folder := testkit.NewFolder(t, laid(plan.Old, now, base))
		folder.LinkNodeModules()
		cmd := exec.Command("node", "node_modules/vitest/vitest.mjs", "run")
		cmd.Dir = folder.Dir
		if out, err := cmd.CombinedOutput(); (err == nil) != passes {
			t.Errorf("a %s b: %v, want passing %v\n%s", operator, err, passes, out)
		}
	}
}

func TestSwappedFieldNamesAreNotFollowed(t *testing.T) {
	const code = "package calc\n\ntype Pair struct{ A, B int }\n"
	base := files{"calc.go": code, "calc_test.go": swap(goTest, "1, 2", "Pair{1, 2}")}
	plan, now := changed(base, files{"calc.go": swap(code, "B", "B, C"), "calc_test.go": swap(goTest, "1, 2", "Pair{B: 1, A: 2}")}, "go test")
	if got := laid(plan.Old, now, base)["calc_test.go"]; got != base["calc_test.go"] {
		t.Errorf("replays %q", got)
	}
}
