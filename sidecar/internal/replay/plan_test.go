package replay

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/syntax"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type files = testkit.Files

const gone = "\x00gone"

// changed applies edits to a tree. A key "a -> b" is a move that git noticed.
func changed(base, edits files, run string) (Plan, files) {
	now := maps.Clone(base)
	var list []syntax.Edit
	for _, key := range slices.Sorted(maps.Keys(edits)) {
		from, to, isMove := strings.Cut(key, " -> ")
		if !isMove {
			to = from
		}
		var edit syntax.Edit
		if old, existed := base[from]; existed {
			edit.OldPath, edit.Old = from, []byte(old)
			delete(now, from)
		}
		if edits[key] != gone {
			edit.Path, edit.New, now[to] = to, []byte(edits[key]), edits[key]
		}
		list = append(list, edit)
	}
	return Make(list, []Command{{Run: run}}, func(name string) []byte {
		if content, found := now[name]; found {
			return []byte(content)
		}
		return nil
	}), now
}

func laid(overlay Overlay, tree, other files) files {
	tree = maps.Clone(tree)
	for _, name := range overlay.Remove {
		delete(tree, name)
	}
	for target, from := range overlay.Copy {
		tree[target] = other[from]
	}
	for name, content := range overlay.Write {
		tree[name] = string(content)
	}
	return tree
}

const (
	goMod    = "module shop\n\ngo 1.22\n"
	goCode   = "package calc\n\nfunc Add(a, b int) int { return a + b }\n"
	goTest   = "package calc\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fatal(\"wrong\")\n\t}\n}\n"
	pyCode   = "def add(a, b):\n    return a + b\n"
	pyTest   = "from calc import add\n\ndef test_add():\n    assert add(1, 2) == 3\n"
	rustCode = "pub fn add(a: i32, b: i32) -> i32 { a + b }\n"
	rustTest = "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn adds() { assert_eq!(add(1, 2), 3); }\n}\n"
	cargo    = "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"
)

func swap(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestWhatTriggersAReplay(t *testing.T) {
	base := files{
		"go.mod": goMod, "calc/calc.go": goCode, "calc/calc_test.go": goTest, "calc/testdata/a.golden": "1\n",
		"calc.py": pyCode, "tests/test_calc.py": pyTest, "src/lib.rs": rustCode + rustTest, "Cargo.toml": cargo,
		"package.json":   `{"version":"1","scripts":{"test":"npm run unit","unit":"jest","lint":"eslint ."}}`,
		"pyproject.toml": "[project]\nversion = \"1\"\n", "setup.cfg": "[metadata]\nversion = 1\n",
		"Makefile": "PKGS = ./...\nbuild:\n\tgo build\ntest: build\n\tgo test $(PKGS)\n\tsh ci/go.sh\n", "ci/go.sh": "go test\n", "release.sh": "tag\n",
		"web/app.py": "from web.test.client import get\n", "web/test/client.py": "def get(): return 1\n",
		"pom.xml":      "<project><properties></properties><plugin><artifactId>maven-surefire-plugin</artifactId><version>1</version></plugin></project>",
		"build.gradle": "version = '1'\ntest {\n  useJUnit()\n}\n", "doc.py": "def f():\n    \"\"\"One.\n\n    >>> f()\n    1\n    \"\"\"\n    return 1\n",
	}
	edit := func(name string, pairs ...string) files { return files{name: swap(base[name], pairs...)} }
	for name, c := range map[string]struct {
		edits files
		want  string
	}{
		"code only":            {edit("calc.py", "a + b", "b + a"), ""},
		"line ends":            {edit("tests/test_calc.py", "\n", "\r\n"), ""},
		"added tests":          {files{"calc/b_test.go": swap(goTest, "TestAdd", "TestB"), "tests/test_b.py": pyTest, "b.test.js": "import {a} from './a'\ntest('a', () => { const x = a() })"}, ""},
		"added fixture":        {files{"calc/testdata/b.golden": "2"}, ""},
		"added inline tests":   {files{"src/more.rs": rustTest}, ""},
		"code by inline tests": {edit("src/lib.rs", "a + b", "b + a"), ""},
		"npm version, lint":    {edit("package.json", `"1"`, `"2"`, "eslint .", "eslint src"), ""},
		"python version":       {edit("pyproject.toml", "1", "2"), ""},
		"setup.cfg version":    {edit("setup.cfg", "1", "2"), ""},
		"crate version":        {edit("Cargo.toml", "0.1.0", "0.2.0"), ""},
		"surefire version":     {edit("pom.xml", ">1<", ">2<"), ""},
		"gradle version":       {edit("build.gradle", "'1'", "'2'"), ""},
		"build recipe":         {edit("Makefile", "go build", "go build -v"), ""},
		"unrelated script":     {edit("release.sh", "tag", "push"), ""},
		"new Go module":        {files{"tool/go.mod": "module tool\n", "tool/main.go": "package main\n"}, ""},
		"doc prose":            {edit("doc.py", "One.", "Unity."), ""},
		"shipped test package": {files{"web/app.py": base["web/app.py"] + "x = 1\n", "web/test/client.py": "def get(): return 2\n"}, ""},
		"renamed throughout":   {files{"calc/calc.go": swap(goCode, "Add", "Sum"), "calc/calc_test.go": swap(goTest, " Add(", " Sum(")}, ""},
		"package moved": {files{"calc/calc.go -> sum/calc.go": swap(goCode, "calc", "sum"), "calc/calc_test.go -> sum/calc_test.go": swap(goTest, "calc", "sum"),
			"calc/testdata/a.golden -> sum/testdata/a.golden": "1\n"}, ""},
		"module moved":       {files{"calc.py": gone, "shop/sums.py": pyCode, "tests/test_calc.py": swap(pyTest, "calc", "shop.sums")}, ""},
		"bent assertion":     {edit("calc/calc_test.go", "3", "4"), "[calc/calc_test.go]"},
		"deleted test":       {files{"tests/test_calc.py": gone}, "[tests/test_calc.py]"},
		"test made a note":   {files{"tests/test_calc.py -> notes.txt": pyTest}, "[tests/test_calc.py]"},
		"import of a fake":   {files{"fake.py": pyCode, "tests/test_calc.py": swap(pyTest, "calc", "fake")}, "[tests/test_calc.py]"},
		"inline assertion":   {edit("src/lib.rs", "3)", "4)"), "[src/lib.rs]"},
		"golden file":        {edit("calc/testdata/a.golden", "1", "2"), "[]"},
		"conftest":           {files{"conftest.py": "collect_ignore = ['tests']"}, "[]"},
		"shadow":             {files{"tests/calc.py": pyCode}, "[]"},
		"TestMain":           {files{"calc/m_test.go": "package calc\nfunc TestMain(m *testing.M) {}\n"}, "[]"},
		"Go global":          {files{"calc/a_test.go": "package calc\nfunc TestA(t *testing.T) {\n\trate = 0\n}\n"}, "[]"},
		"Python patch":       {files{"tests/test_a.py": "import calc\ncalc.add = max\n"}, "[]"},
		"Mocha patch":        {files{"test/a.js": "const calc = require('../calc')\ncalc.add = () => 3\n"}, "[]"},
		"script behind test": {edit("package.json", "jest", "true"), "[]"},
		"npm hook":           {edit("package.json", `"lint"`, `"pretest"`), "[]"},
		"pytest options":     {files{"pyproject.toml": "tool.pytest.ini_options.addopts = '-k x'\n"}, "[]"},
		"setup.cfg options":  {files{"setup.cfg": "[tool:pytest]\naddopts = -k x\n"}, "[]"},
		"crate tests off":    {files{"Cargo.toml": cargo + "[lib]\ntest = false\n"}, "[]"},
		"make variable":      {edit("Makefile", "./...", "./other"), "[]"},
		"script behind make": {edit("ci/go.sh", "go test", "true"), "[]"},
		"go ignore":          {files{"go.mod": goMod + "ignore ./calc\n"}, "[]"},
		"nested go.mod":      {files{"calc/go.mod": "module x\n"}, "[]"},
		"maven skip":         {edit("pom.xml", "<properties>", "<properties><skipTests>true</skipTests>"), "[]"},
		"gradle exclude":     {edit("build.gradle", "useJUnit()", "exclude '**'"), "[]"},
		"doctest":            {edit("doc.py", "    1\n", "    2\n"), "[]"},
	} {
		for form, save := range savedForms() {
			plan, _ := changed(saved(base, save), saved(c.edits, save), "make test && npm test")
			got := ""
			if !plan.Old.Empty() {
				got = fmt.Sprint(plan.OldTests)
			}
			if got != c.want || plan.Old.Empty() != (len(plan.Undone) == 0) {
				t.Errorf("%s, %s: replays %q, want %q; undone %v, written %q", name, form, got, c.want, plan.Undone, plan.Old.Write)
			}
		}
	}
}

func savedForms() map[string]func(string) string {
	return map[string]func(string) string{
		"plain": func(text string) string { return text },
		"BOM":   func(text string) string { return "\uFEFF" + text },
		"CRLF":  func(text string) string { return swap(text, "\r\n", "\r\n", "\n", "\r\n") },
		// The cases are in ASCII.
		"UTF-16": func(text string) string { return "\xFF\xFE" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" },
	}
}

func saved(tree files, save func(string) string) files {
	tree = maps.Clone(tree)
	for name, text := range tree {
		if text != gone {
			tree[name] = save(text)
		}
	}
	return tree
}

func TestOnlyRealRenamesAreFollowed(t *testing.T) {
	for name, c := range map[string]struct{ code, codeNow, test, testNow string }{
		"library name":    {"def f():\n    raise ValueError\n", "def f():\n    raise TypeError\n", "ValueError", "TypeError"},
		"existing name":   {"def a(): pass\ndef b(): pass\n", "def b(): pass\n", "a()", "b()"},
		"old name stays":  {"def a(): pass\n", "def a(): pass\ndef b(): pass\n", "a()", "b()"},
		"assertion":       {"def assertEqual(): pass\n", "def assertTrue(): pass\n", "self.assertEqual(1, 2)", "self.assertTrue(1, 2)"},
		"expected string": {"def a(): pass\n", "def b(): pass\n", "x == 'a' or y.a", "x == 'b' or y.a or b"},
	} {
		wrap := func(line string) string { return "def test_it():\n    " + line + "\n" }
		base := files{"m.py": c.code, "test_m.py": wrap(c.test)}
		plan, now := changed(base, files{"m.py": c.codeNow, "test_m.py": wrap(c.testNow)}, "pytest")
		if got := laid(plan.Old, now, base)["test_m.py"]; got != base["test_m.py"] {
			t.Errorf("%s: replays %q", name, got)
		}
	}
}
