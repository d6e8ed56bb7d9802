package coverage_test

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/coverage"
	"loopllm/sidecar/internal/testkit"
)

// write gives the same counts, by file and line, in each format.
func write(counts map[string]map[int]int) []string {
	golang, lcov, cobertura := "mode: count\n", "TN:\n", `<?xml version="1.0" encoding="utf-8"?>`+"\n<coverage><packages><package><classes>\n"
	for _, file := range slices.Sorted(maps.Keys(counts)) {
		lcov += "SF:" + file + "\nFN:1,f\n"
		cobertura += `<class filename="` + file + `"><methods><method><lines><line number="999" hits="1"/></lines></method></methods><lines>` + "\n"
		for _, line := range slices.Sorted(maps.Keys(counts[file])) {
			hits := counts[file][line]
			golang += fmt.Sprintf("%s:%d.2,%[2]d.9 1 %d\n", file, line, hits)
			lcov += fmt.Sprintf("DA:%d,%d,sum\nBRDA:%[1]d,0,0,-\n", line, hits)
			cobertura += fmt.Sprintf(`<line number="%d" hits="%d" branch="false"/>`+"\n", line, hits)
		}
		lcov, cobertura = lcov+"end_of_record\n", cobertura+"</lines></class>\n"
	}
	return []string{golang, lcov, cobertura + "</classes></package></packages></coverage>\n"}
}

func randomCounts(random *rand.Rand) map[string]map[int]int {
	counts := map[string]map[int]int{}
	for _, file := range []string{"a.go", "dir with space/é.go", "C:/odd/b.go"}[random.IntN(3):] {
		counts[file] = map[int]int{}
		for range 1 + random.IntN(20) {
			counts[file][1+random.IntN(60)] = random.IntN(3) * random.IntN(1000)
		}
	}
	return counts
}

func TestEveryFormatGivesTheSameLinesHoweverItIsSaved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		counts := randomCounts(random)
		for _, text := range write(counts) {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(text, "utf-8", "utf-16", 1))
			for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\n\n"), wide} {
				profile, err := coverage.Parse(strings.NewReader(saved), "a.go", "é.go", "b.go")
				if err != nil || len(profile.Files) != len(counts) {
					t.Fatalf("%v, %v from\n%s", profile, err, text)
				}
				for file, lines := range counts {
					if ran := coverage.Ran(profile.Files[file], 1000); !maps.EqualFunc(ran, lines, func(ran bool, hits int) bool { return ran == (hits > 0) }) {
						t.Fatalf("%s: got %v, want %v from\n%s", file, ran, lines, text)
					}
				}
			}
		}
	}
}

func TestAProfileCutShortClaimsNoMoreThanTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		counts := randomCounts(random)
		for _, text := range write(counts) {
			profile, err := coverage.Parse(strings.NewReader(text[:random.IntN(len(text))]), "a.go", "é.go", "b.go")
			for file, blocks := range profile.Files {
				for line, ran := range coverage.Ran(blocks, 1000) {
					if err == nil && ran && counts[file][line] == 0 {
						t.Fatalf("%s:%d did not run in\n%s", file, line, text)
					}
				}
			}
		}
	}
}

func TestWhatIsNoProfileIsRefused(t *testing.T) {
	for _, text := range []string{"", "<testsuites/>", `<coverage><project/></coverage>`, "mode: set\nnonsense\n", "SF:a\nDA:x,1\n", "<coverage><packages>"} {
		if _, err := coverage.Parse(strings.NewReader(text)); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}

func TestNamesAreMappedToTheRepository(t *testing.T) {
	folder := testkit.NewFolder(t, testkit.Files{"api/go.mod": "module example.test/api\n", "api/a/x.go": "", "a/x.go": "", "web/src/x.js": "", "src/x.js": "", "py/pkg/x.py": ""})
	cobertura := func(source string) string {
		return "<coverage><sources><source>" + source + `</source></sources><packages><package><classes><class filename="x.py"><lines><line number="1" hits="1"/></lines></class></classes></package></packages></coverage>`
	}
	for _, each := range []struct{ text, profile, dir, file, namesake string }{
		{"mode: set\nexample.test/api/a/x.go:1.1,2.2 1 1\n", "api/c.out", "api", "api/a/x.go", "a/x.go"},
		{"SF:src/x.js\nDA:1,1\n", "web/coverage/lcov.info", "web", "web/src/x.js", "src/x.js"},
		{"SF:src\\x.js\nDA:1,1\n", "lcov.info", "", "src/x.js", "web/src/x.js"},
		{"SF:" + folder.Path("web/src/x.js") + "\nDA:1,1\n", "lcov.info", "", "web/src/x.js", "src/x.js"},
		{cobertura(folder.Path("py/pkg")), "coverage.xml", "", "py/pkg/x.py", "x.py"},
		{cobertura("pkg"), "py/coverage.xml", "py", "py/pkg/x.py", "pkg/x.py"},
	} {
		profile, err := coverage.Parse(strings.NewReader(each.text), each.file)
		written := schema.CoverageProfile{Path: each.profile, Dir: each.dir}
		if err != nil || profile.Of(folder.Dir, written, each.file) == nil || profile.Of(folder.Dir, written, each.namesake) != nil {
			t.Errorf("%q should speak of %s and not of %s (%v)", each.text, each.file, each.namesake, err)
		}
	}
}

func TestOnlyWhatARunWritesIsListed(t *testing.T) {
	const lcov = "SF:a.js\nDA:1,1\nend_of_record\n"
	folder := testkit.NewFolder(t, testkit.Files{"coverage/lcov.info": lcov})
	written := coverage.Watch(folder.Dir, schema.Check{Run: "tool --out=odd/name.dat junit.xml"})
	folder.Write(testkit.Files{"odd/name.dat": lcov, "junit.xml": "<testsuites/>"})
	listed := written()
	if len(listed) != 1 || listed[0].Path != "odd/name.dat" {
		t.Fatalf("got %v", listed)
	}
	if _, err := coverage.Load(folder.Dir, listed[0]); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(folder.Path("odd/name.dat"), []byte(lcov+lcov), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := coverage.Load(folder.Dir, listed[0]); err == nil {
		t.Error("a rewritten profile was read")
	}
}

func TestLimits(t *testing.T) {
	lines := strings.Repeat("DA:1,1\n", 1_000_000)
	if profile, err := coverage.Parse(strings.NewReader("SF:a\n"+lines+"SF:unchanged\nDA:1,1\n"), "a"); err != nil || len(profile.Files) != 1 {
		t.Errorf("got %d files, %v", len(profile.Files), err)
	}
	note := "#" + strings.Repeat("x", 1<<19) + "\n"
	huge := []io.Reader{strings.NewReader("TN:\n")}
	for range 512 {
		huge = append(huge, strings.NewReader(note))
	}
	for _, each := range []struct {
		text io.Reader
		want string
	}{
		{strings.NewReader("SF:a\nDA:1,1\n" + lines), "1,000,000 lines"},
		{io.MultiReader(huge...), "256 MiB"},
		{strings.NewReader("<coverage>" + strings.Repeat("<a>", 101)), "100 levels"},
		{strings.NewReader("<coverage>" + note + note + note + "</coverage>"), "1 MiB"},
	} {
		if _, err := coverage.Parse(each.text, "a"); err == nil || !strings.Contains(err.Error(), each.want) {
			t.Errorf("got %v, want an error with %q", err, each.want)
		}
	}
}
