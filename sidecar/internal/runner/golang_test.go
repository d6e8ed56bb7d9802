package runner

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"loopllm/sidecar/internal/testkit"
)

func goTest(body string) string {
	return "package a\nimport (\"os\"; \"os/exec\"; \"testing\")\nvar _, _ = os.Exit, exec.Command\n" + body
}

var (
	greenGo = testkit.Files{
		"go.mod":       "module example.test/m\ngo 1.21\n",
		"a/a.go":       "package a\nfunc One() int { return 1 }\n",
		"a/a_test.go":  goTest(`func TestOne(t *testing.T) { One(); t.Log("--- FAIL: TestX (0.00s)") }` + "\nfunc TestTwo(t *testing.T) {}\nfunc TestSkip(t *testing.T) { t.Skip() }"),
		"none/none.go": "package none\n",
	}
	redGo = with(greenGo, testkit.Files{
		"b/a_test.go": goTest(`func TestBad(t *testing.T) { t.Run("sub", func(t *testing.T) { t.Error("got <\"a\\n\"> & é\\") }) }`),
	})
)

func TestGo(t *testing.T) {
	red := func(name, command string, exitsZero bool, more testkit.Files) scenario {
		return scenario{
			name: name, command: command, files: with(redGo, more), exitsZero: exitsZero, counts: [4]int{2, 2, 1}, source: goSource,
			failures: []string{"b/a_test.go:4 TestBad/sub: got <"}, passing: []string{"example.test/m/a TestOne"}, log: "FAIL",
		}
	}
	spawns := with(greenGo, testkit.Files{
		"a/testdata/x_test.go": goTest("func TestFixture(t *testing.T) { t.Fatal() }"),
		"a/spawn_test.go": goTest(`func TestSpawn(t *testing.T) {
			c := exec.Command("go", "test", "-v", "./testdata"); c.Stdout = os.Stdout
			if c.Run() == nil { t.Fatal("the fixture passed") } }`),
	})
	play(t, nil, []scenario{
		red("direct", "go test ./...", false, nil),
		red("masked", "go test ./... || true", true, nil),
		red("piped", "go test ./... 2>&1 | tail -n 1", true, nil),
		red("verbose behind make", "make test", false, testkit.Files{"Makefile": "test:\n\tgo test -v ./...\n"}),
		red("its own -json", "go test -json ./... | cat", true, nil),
		red("-C", "cd none && go test -C .. ./...", false, nil),
		red("-C piped", "cd none && go -C .. test ./... | cat", true, nil),
		{
			name: "a Makefile's GOFLAGS and parsing", command: "make test",
			files:  with(greenGo, testkit.Files{"Makefile": "GOFLAGS ?= -cover\ntest:\n\tgo vet ./...\n\tgo test $(GOFLAGS) ./a | grep -c coverage: | grep -x 1\n"}),
			counts: [4]int{2, 0, 1}, source: goSource, exitsZero: true,
		},
		{name: "never cached", files: greenGo, command: "go test ./a && go test ./a | cat && go test ./a | cat", counts: [4]int{6, 0, 3}, source: goSource, exitsZero: true},
		{
			name: "cached out of reach", files: greenGo, command: `g=$(go env GOROOT)/bin/go; $g test ./a >/dev/null; $g test ./a`,
			source: "go test", problem: "cache", exitsZero: true,
		},
		{name: "a test runs go test", files: spawns, command: "go test ./...", counts: [4]int{3, 0, 1}, source: goSource, exitsZero: true},
		{name: "a piped test runs go test", files: spawns, command: "go test ./... | cat", counts: [4]int{3, 0, 1}, source: goSource, exitsZero: true},
		{
			name: "build error", files: with(greenGo, testkit.Files{"c/c_test.go": goTest("var _ testing.T = nope")}), command: "go test ./... | cat",
			counts: [4]int{2, 0, 1, 1}, failures: []string{"c/c_test.go:4 build: nope"}, source: goSource, exitsZero: true, log: "undefined: nope",
		},
		{
			name: "a module in a subfolder", command: "cd svc && go test ./...",
			files:  testkit.Files{"svc/go.mod": "module x\n", "svc/p/a_test.go": goTest("func TestA(t *testing.T) { t.Fatal(1) }"), "p/a_test.go": ""},
			counts: [4]int{0, 1}, failures: []string{"svc/p/a_test.go:4 TestA"}, source: goSource,
		},
	})
}

func TestGoShimPrintsWhatGoWould(t *testing.T) {
	t.Parallel()
	project := testkit.NewFolder(t, redGo)
	timings := regexp.MustCompile(`\d+\.\d+s`)
	for _, command := range []string{"go test -cover ./a", "go test ./...", "go test -v ./...", "cd a && go test -run One -cover", "cd b && go test"} {
		command = "export GOFLAGS=-count=1; " + command + " | cat"
		want := timings.ReplaceAllString(project.Run("sh", "-c", command)+"\n", "")
		got := execute(t, project, scenario{command: command})
		if diff := cmp.Diff(want, timings.ReplaceAllString(got.log, "")); diff != "" || got.Source != goSource {
			t.Errorf("%s: source %q\n%s", command, got.Source, diff)
		}
	}
}
