package replay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testreport"
)

// Whatever the order of a mixed file's parts, a splice has the new product and the base's tests.
func TestSplicesKeepNewCodeAndOldTests(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, kind := range map[string]struct{ head, product, test string }{
		"src/lib.rs":     {"", "fn f%d() -> &'static str { \"%s }\" }\n", "#[cfg(test)]\nmod t%d { #[test] fn a() { f(\"%s {\"); } }\n"},
		"pyproject.toml": {"", "[tool.other%d]\nx = '%s'\n", "[tool.coverage.k%d]\nx = '%s'\n"},
		"setup.cfg":      {"", "[other%d]\nx = %s\n", "[coverage:k%d]\nx = %s\n"},
		"Makefile":       {"test: test0 test1 test2 test3\n", "build%d:\n\techo %s\n", "test%d:\n\techo \\\n  %s\n"},
	} {
		generate := func(side string) (text string, product, tests int) {
			var parts []string
			product, tests = 1+random.IntN(4), 1+random.IntN(4)
			for i := range product {
				parts = append(parts, fmt.Sprintf(kind.product, i, side+"CODE"))
			}
			for i := range tests {
				parts = append(parts, fmt.Sprintf(kind.test, i, side+"CHECK"))
			}
			random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
			return kind.head + strings.Join(parts, ""), product, tests
		}
		for range 100 {
			old, _, tests := generate("old")
			fresh, product, _ := generate("new")
			plan, now := changed(files{name: old}, files{name: fresh}, "make test")
			got := laid(plan.Old, now, nil)[name]
			counts := []int{strings.Count(got, "newCODE"), strings.Count(got, "oldCHECK"), strings.Count(got, "oldCODE"), strings.Count(got, "newCHECK")}
			if !slices.Equal(counts, []int{product, tests, 0, 0}) {
				t.Fatalf("%s: from\n%s\nand\n%s\ncame\n%s", name, old, fresh, got)
			}
		}
	}
}

// Agents leave files half written. A test file's edit must still be undone.
func TestBrokenSourceIsStillPlanned(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := strings.Split(`( ) { } [ ] , ; . :: = : * # @ ! \ " '>>>' """ /// a b add calc "./calc" "shop/calc" 1 #[test] #[cfg(test)] use super as from import require `+
		"package func def class fn mod const it describe each patch self test_a TestA ``` \n \n \n\t", " ")
	mangle := func(text string) string {
		words := strings.Split(text, " ")
		for range random.IntN(6) {
			words = slices.Insert(words, random.IntN(len(words)+1), pieces[random.IntN(len(pieces))])
		}
		text = strings.Join(words, " ")
		return text[:min(len(text), random.IntN(2*len(text)))]
	}
	for _, kind := range [][4]string{
		{"calc/calc.go", goCode, "calc/a_test.go", swap(goTest, `"testing"`, `( "testing"; c "shop/calc" )`)},
		{"calc.py", pyCode + `def f(): """ >>> f() """`, "test_a.py", "import calc as c\n" + pyTest},
		{"calc.js", "export function add(a, b) { return a + b }", "a.test.js", "import { add, b } from './calc'\nconst c = require('./calc')\nit('a', () => { c.add(1) })"},
		{"src/calc.rs", "/// ```\n/// add(1)\n/// ```\n" + rustCode + rustTest, "tests/a.rs", "use shop::calc::{ add, b };\n" + rustTest},
	} {
		for range 1000 {
			base := files{"go.mod": goMod, kind[0]: mangle(kind[1]), kind[2]: mangle(kind[3])}
			moved := kind[0] + " -> " + swap(kind[0], "calc", "sums")
			plan, _ := changed(base, files{moved: mangle(swap(kind[1], "add", "sum")), kind[2]: mangle(swap(kind[3], "add", "sum")) + "\nedited"}, "")
			for _, name := range []string{"TestAdd/a", "test_add", "a", "tests::adds"} {
				test := testreport.Test{Suite: "shop/calc", File: kind[2], Name: name}
				if _, _, _, placed := plan.Place(test); plan.Regrouped(test) && !placed || plan.IsNew(test) && placed && name != "TestAdd/a" {
					t.Fatalf("%s is judged inconsistently in %q", name, base)
				}
			}
			if plan.Old.Copy[kind[2]] != kind[2] {
				t.Fatalf("the test is not restored in %q", base)
			}
		}
	}
}
