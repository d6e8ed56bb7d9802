package replay

import (
	"testing"

	"loopllm/sidecar/internal/testreport"
)

func TestRegrouped(t *testing.T) {
	const (
		other   = "def test_other():\n    assert add(1, 1) == 2\n    assert add(3, 0) == 3\n"
		goTable = "package calc\nfunc TestAll(t *testing.T) {\n\tfor _, c := range []row{\n\t\t{\"small\", 1, 2, 3},\n\t\t{\"big\", 10, 20, 30},\n\t} {\n\t\tt.Run(c.name, func(t *testing.T) { check(t, Add(c.a, c.b), c.want) })\n\t}\n}\n"
		js      = "describe('Cart', () => {\n  it('adds', () => {\n    expect(add(1, 2)).toBe(3)\n  })\n})\n"
	)
	base := files{"go.mod": goMod, "calc/a_test.go": goTest, "calc/b_test.go": goTable, "test_a.py": pyTest + other, "a.test.js": js, "src/lib.rs": rustCode + rustTest}
	py, goID := testreport.Test{Suite: "test_a.py", Name: "test_add"}, testreport.Test{Suite: "shop/calc", Name: "TestAdd"}
	row, jsID := testreport.Test{Suite: "shop/calc", Name: "TestAll/small"}, testreport.Test{Suite: "a.test.js", Name: "Cart > adds"}
	rust := testreport.Test{Suite: "shop", Name: "tests::adds"}
	for name, c := range map[string]struct {
		test  testreport.Test
		edits files
		want  bool
	}{
		"renamed":       {py, files{"test_a.py": swap(pyTest, "test_add", "test_sum") + other}, true},
		"into a class":  {py, files{"test_a.py": other, "test_b.py": "class TestB:\n    def test_add(self):\n        assert add(1, 2) == 3\n"}, true},
		"parametrised":  {py, files{"test_a.py": "@pytest.mark.parametrize('a,b,c', [(5, 5, 10), (1, 2, 3)])\ndef test_add(a, b, c):\n    assert add(a, b) == c\n"}, true},
		"merged":        {py, files{"test_a.py": other + "    assert add(1, 2) == 3, 'sums up'\n"}, true},
		"deleted":       {py, files{"test_a.py": other}, false},
		"uncollected":   {py, files{"test_a.py": swap(pyTest, "test_add", "check_add") + other}, false},
		"skipped":       {py, files{"test_a.py": swap(pyTest, "def test_add", "@pytest.mark.skip\ndef test_sum") + other}, false},
		"deselected":    {py, files{"test_a.py": pyTest + other + "\n"}, false},
		"into a table":  {goID, files{"calc/a_test.go": swap(goTable, "TestAll", "TestTable")}, true},
		"behind a tag":  {goID, files{"calc/a_test.go": "//go:build never\n" + swap(goTest, "TestAdd", "TestB")}, false},
		"row retitled":  {row, files{"calc/b_test.go": swap(goTable, "small", "tiny")}, true},
		"row deleted":   {row, files{"calc/b_test.go": swap(goTable, "{\"small\", 1, 2, 3},", "")}, false},
		"suite renamed": {jsID, files{"a.test.js": swap(js, "Cart", "Basket")}, true},
		"each":          {jsID, files{"a.test.js": "it.each([[1, 2, 3]])('adds %i', (a, b, c) => {\n  expect(add(a, b)).toBe(c)\n})\n"}, true},
		"suite skipped": {jsID, files{"a.test.js": swap(js, "describe(", "describe.skip(")}, false},
		"commented out": {jsID, files{"a.test.js": "/*" + js + "*/"}, false},
		"Rust renamed":  {rust, files{"src/lib.rs": rustCode + swap(rustTest, "adds", "sums")}, true},
		"Rust ignored":  {rust, files{"src/lib.rs": rustCode + swap(rustTest, "fn adds", "#[ignore] fn sums")}, false},
	} {
		plan, _ := changed(base, c.edits, "")
		if got := plan.Regrouped(c.test); got != c.want {
			t.Errorf("%s: regrouped is %v", name, got)
		}
		if _, _, _, ok := plan.Place(c.test); !ok {
			t.Errorf("%s: has no place", name)
		}
	}
}

func TestATestLivesOnOnlyInOneThatRan(t *testing.T) {
	plan, _ := changed(files{"tests/test_a.py": pyTest}, files{"tests/test_a.py -> attic/test_a.py": pyTest}, "pytest tests")
	old, moved := testreport.Test{Suite: "tests/test_a.py", Name: "test_add"}, testreport.Test{Suite: "attic/test_a.py", Name: "test_add"}
	if plan.Having(nil).Regrouped(old) || !plan.Having([]testreport.Test{moved}).Regrouped(old) {
		t.Error("whether the moved test ran made no difference")
	}
}

func TestIsNewAndPlace(t *testing.T) {
	old, added := testreport.Test{Suite: "test_a.py", Name: "test_add"}, testreport.Test{Suite: "test_a.py", Name: "test_more[1]"}
	digests := map[string]string{}
	for name, now := range map[string]string{"bent": swap(pyTest, "3", "4"), "moved down": "\n" + swap(pyTest, "3", "4"), "bent again": swap(pyTest, "3", "5")} {
		plan, _ := changed(files{"test_a.py": pyTest}, files{"test_a.py": now + "def test_more(x): pass\n"}, "")
		path, line, digest, _ := plan.Place(old)
		if digests[name] = digest; plan.IsNew(old) || !plan.IsNew(added) || path != "test_a.py" || (line == 3) == (name == "moved down") {
			t.Errorf("%s: new %v and %v, at %s:%d", name, plan.IsNew(old), plan.IsNew(added), path, line)
		}
	}
	if digests["bent"] != digests["moved down"] || digests["bent"] == digests["bent again"] {
		t.Errorf("digests %v", digests)
	}
}
