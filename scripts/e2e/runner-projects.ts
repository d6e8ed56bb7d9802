// One project for each test runner. Each has two passing tests, a skipped one, and one that fails while `double` adds 2.

const manifest = (test, devDependencies = {}) => JSON.stringify({ name: "sample", private: true, scripts: { test }, devDependencies });
const commonJS = (body) => ({ "double.js": `exports.double = (n) => ${body};\n` });
const python = (body) => ({ "double.py": `def double(n):\n    return ${body}\n` });

export const runnerProjects = [
  {
    runner: "go test",
    source: (body) => ({ "double.go": `package sample\n\nfunc Double(n int) int { return ${body} }\n` }),
    files: {
      "go.mod": "module sample\n\ngo 1.21\n",
      "double_test.go": `package sample

import "testing"

func TestTwo(t *testing.T) {
	if Double(2) != 4 {
		t.Fail()
	}
}

func TestThree(t *testing.T) {
	if got := Double(3); got != 6 {
		t.Errorf("got %d, want 6", got)
	}
}

func TestGrows(t *testing.T) {
	if Double(9) <= 9 {
		t.Fail()
	}
}

func TestLater(t *testing.T) { t.Skip("later") }
`,
    },
    failure: { name: /^TestThree$/, file: "double_test.go", line: 13, message: /got 5, want 6/ },
  },
  {
    runner: "pytest",
    needs: ["pytest", "--version"],
    source: python,
    files: {
      "pyproject.toml": '[project]\nname = "sample"\nversion = "1"\n',
      "tests/test_double.py": `import pytest
from double import double

def test_two():
    assert double(2) == 4

def test_three():
    assert double(3) == 6

def test_grows():
    assert double(9) > 9

@pytest.mark.skip
def test_later():
    assert double(0) == 0
`,
    },
    failure: { name: /test_three$/, file: "tests/test_double.py", line: 8, message: /assert 5 == 6/ },
  },
  {
    runner: "unittest",
    needs: ["python3", "--version"],
    source: python,
    files: {
      "pyproject.toml": '[project]\nname = "sample"\nversion = "1"\n',
      // pytest does not collect this name, so unittest is chosen even where pytest is installed.
      "tests.py": `import unittest
from double import double

class DoubleTest(unittest.TestCase):
    def test_two(self):
        self.assertEqual(double(2), 4)

    def test_three(self):
        self.assertEqual(double(3), 6)

    def test_grows(self):
        self.assertGreater(double(9), 9)

    @unittest.skip("later")
    def test_later(self):
        self.assertEqual(double(0), 0)
`,
    },
    failure: { name: /test_three$/, file: "tests.py", line: 9, message: /5 != 6/ },
  },
  {
    runner: "node:test",
    source: commonJS,
    files: {
      "package.json": manifest("node --test"),
      "test/double.test.js": `const assert = require("node:assert/strict");
const { test } = require("node:test");
const { double } = require("../double.js");

test("doubles two", () => assert.equal(double(2), 4));
test("doubles three", () => {
  assert.equal(double(3), 6);
});
test("grows", () => assert.ok(double(9) > 9));
test.skip("later", () => assert.equal(double(0), 0));
`,
    },
    failure: { name: /^doubles three$/, file: "test/double.test.js", line: 7, message: /5 !== 6/ },
  },
  {
    runner: "Jest",
    packages: true,
    source: commonJS,
    files: {
      "package.json": manifest("jest --no-cache", { jest: "*" }),
      "test/double.test.js": `const { double } = require("../double.js");

test("doubles two", () => expect(double(2)).toBe(4));
test("doubles three", () => {
  expect(double(3)).toBe(6);
});
test("grows", () => expect(double(9)).toBeGreaterThan(9));
test.skip("later", () => expect(double(0)).toBe(0));
`,
    },
    failure: { name: /^doubles three$/, file: "test/double.test.js", line: 5, message: /Expected: 6\s+Received: 5/ },
  },
  {
    runner: "Vitest",
    packages: true,
    source: (body) => ({ "double.ts": `export const double = (n: number) => ${body};\n` }),
    files: {
      "package.json": manifest("vitest", { vitest: "*" }),
      "test/double.test.ts": `import { expect, test } from "vitest";
import { double } from "../double.ts";

test("doubles two", () => expect(double(2)).toBe(4));
test("doubles three", () => {
  expect(double(3)).toBe(6);
});
test("grows", () => expect(double(9)).toBeGreaterThan(9));
test.skip("later", () => expect(double(0)).toBe(0));
`,
    },
    failure: { name: /^doubles three$/, file: "test/double.test.ts", line: 6, message: /expected 5 to be 6/ },
  },
  {
    runner: "Mocha",
    packages: true,
    source: commonJS,
    files: {
      "package.json": manifest("mocha", { mocha: "*" }),
      "test/double.js": `const assert = require("node:assert/strict");
const { double } = require("../double.js");

it("doubles two", () => assert.equal(double(2), 4));
it("doubles three", () => {
  assert.equal(double(3), 6);
});
it("grows", () => assert.ok(double(9) > 9));
it.skip("later", () => assert.equal(double(0), 0));
`,
    },
    failure: { name: /^doubles three$/, file: "test/double.js", line: 6, message: /5 !== 6/ },
  },
  {
    runner: "cargo test",
    needs: ["cargo", "--version"],
    source: (body) => ({ "src/lib.rs": `pub fn double(n: i32) -> i32 { ${body} }\n` }),
    files: {
      "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
      "tests/double.rs": `use sample::double;

#[test]
fn two() { assert_eq!(double(2), 4); }

#[test]
fn three() {
    assert_eq!(double(3), 6);
}

#[test]
fn grows() { assert!(double(9) > 9); }

#[test]
#[ignore]
fn later() { assert_eq!(double(0), 0); }
`,
    },
    failure: { name: /three$/, file: "tests/double.rs", line: 8, message: /left: 5\s+right: 6/ },
  },
];
