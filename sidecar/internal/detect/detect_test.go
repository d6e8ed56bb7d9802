package detect

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type files = testkit.Files

const (
	program      = "#!/bin/sh\n"
	goTest       = "package p\n"
	pytestTest   = "def test_a():\n    pass\n"
	unittestTest = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self):\n        pass\n"
	rustTest     = "#[test]\nfn a() {}\n"
)

type example struct {
	name     string
	files    files
	programs []string // on PATH
	want     []string // as summary writes them
	note     string   // a part of one of the notes
}

func runExamples(t *testing.T, examples []example) {
	t.Helper()
	if onWindows {
		t.Skip("the expected commands are those for sh")
	}
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			bin := testkit.NewFolder(t, nil)
			for _, name := range e.programs {
				bin.Write(files{name: program})
			}
			checks, notes := detectIn(testkit.NewFolder(t, e.files), e.files, bin.Dir)
			var got []string
			for _, check := range checks {
				got = append(got, summary(check))
			}
			if diff := cmp.Diff(e.want, got); diff != "" {
				t.Errorf("checks (-want +got):\n%s\nnotes: %q", diff, notes)
			}
			if !strings.Contains(strings.Join(notes, "\n"), e.note) {
				t.Errorf("notes = %q, want one with %q", notes, e.note)
			}
		})
	}
}

func detectIn(folder testkit.Folder, content files, searchPath string) ([]schema.Check, []string) {
	return Checks(Project{Root: folder.Dir, Files: slices.Collect(maps.Keys(content)), Path: searchPath})
}

// summary writes "name: dir$ ENV=value command (command) [paths]".
func summary(check schema.Check) string {
	text := check.Name + ": " + check.Dir + "$ "
	for _, name := range slices.Sorted(maps.Keys(check.Env)) {
		text += name + "=" + check.Env[name] + " "
	}
	text += check.Run
	if check.Kind != "" {
		text += fmt.Sprintf(" (%s)", check.Kind)
	}
	if len(check.Paths) > 0 {
		text += fmt.Sprint(" ", check.Paths)
	}
	return text
}

func asUTF16(text string) string {
	raw := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = append(raw, byte(unit), byte(unit>>8))
	}
	return string(raw)
}

func TestRepositories(t *testing.T) {
	runExamples(t, []example{
		{name: "nothing to detect", files: files{"README.md": ""}},
		{
			name: "fixtures and examples are left out",
			files: files{
				"go.mod": "module a", "testdata/go.mod": "module b", "vendor/x/Cargo.toml": "", "third_party/pom.xml": "<project/>",
				"examples/x/go.mod": "module c", "examples/x/a_test.go": goTest, "{{name}}/package.json": "{{",
			},
			want: []string{"go: $ go test ./..."}, note: "examples: taken for examples",
		},
		{
			name:  "the only project needs no paths",
			files: files{"api/go.mod": "module a", "api/a_test.go": goTest},
			want:  []string{"go-api: api$ go test ./..."},
		},
		{
			name: "names stay unique, and globs literal",
			files: files{
				"a/[x]/go.mod": "module a", "a/[x]/a_test.go": goTest, "a/x/go.mod": "module b", "a/x/a_test.go": goTest,
			},
			want: []string{`go-a-x: a/[x]$ go test ./... [a/\[x\]/**]`, "go-a-x-2: a/x$ go test ./... [a/x/**]"},
		},
		{
			name: "a native extension depends on what its crate does",
			files: files{
				"core/Cargo.toml": "[package]", "core/src/lib.rs": rustTest,
				"py/pyproject.toml": "[build-system]\nrequires=['maturin']", "py/tests/test_a.py": pytestTest,
				"py/rust/Cargo.toml": "[lib]\ncrate-type=['cdylib']\n[dependencies]\ncore={path='../../core'}",
			},
			programs: []string{"cargo", "pytest"},
			want:     []string{"pytest-py: py$ pytest [core/** py/**]", "cargo-core: core$ cargo test --no-fail-fast [core/**]"},
		},
	})
}

func TestDeletedManifestIsNoProject(t *testing.T) {
	deleted := files{"go.mod": "", "package.json": "", "Cargo.toml": "", "Makefile": "", "a.csproj": "", "test_a.py": "", "pom.xml": ""}
	if checks, notes := detectIn(testkit.NewFolder(t, nil), deleted, ""); len(checks)+len(notes) > 0 {
		t.Errorf("got %v and %q, want nothing", checks, notes)
	}
}

func TestLargeWorkspaceAssumesUndeclaredImports(t *testing.T) {
	content := files{
		"go.work": "use (\n./a\n./b\n)", "a/go.mod": "module a", "a/a_test.go": goTest, "b/go.mod": "module b", "b/b_test.go": goTest,
	}
	folder := testkit.NewFolder(t, content)
	for i := range maxScannedFiles {
		content[fmt.Sprintf("a/%d.txt", i)] = ""
	}
	checks, notes := detectIn(folder, content, "")
	if want := []string{"a/**", "b/**"}; !slices.Equal(checks[1].Paths, want) || len(notes) != 1 {
		t.Errorf("paths = %q with notes %q, want %q and one note", checks[1].Paths, notes, want)
	}
}

func BenchmarkHundredThousandFiles(b *testing.B) {
	content := files{"package.json": `{"workspaces":["packages/*"]}`}
	var list []string
	for p := range 100 {
		dir := fmt.Sprintf("packages/p%d/", p)
		content[dir+"package.json"] = fmt.Sprintf(`{"name":"p%d","scripts":{"test":"jest"},"dependencies":{"p%d":"*"}}`, p, p/2)
		for f := range 1000 {
			list = append(list, fmt.Sprintf("%ssrc/d%d/f%d.test.ts", dir, f/20, f))
		}
	}
	project := Project{Root: testkit.NewFolder(b, content).Dir, Files: slices.AppendSeq(list, maps.Keys(content))}
	slices.Sort(project.Files)
	for b.Loop() {
		if checks, _ := Checks(project); len(checks) != 100 {
			b.Fatalf("got %d checks", len(checks))
		}
	}
}

func TestAManifestPastItsLimitIsNamedAndStillTested(t *testing.T) {
	for file, c := range map[string]struct {
		start, end string
		size       int
		limit      string
	}{
		"pom.xml":             {"<project>", "</project>", maxManifestMiB << 20, "larger than 2 MiB"},
		"Cargo.toml":          {"#", "\n", maxKeyedKiB << 10, "larger than 256 KiB"},
		"pnpm-workspace.yaml": {"#", "\n", maxKeyedKiB << 10, "larger than 256 KiB"},
		"package.json":        {`{"scripts":{"test":"jest`, `"}}`, maxScriptsKiB<<10 + len(`{"scripts":}`), "scripts are larger than 64 KiB"},
	} {
		for past := range 2 {
			content := files{"package.json": `{"scripts": {"test": "jest"}}`}
			content[file] = c.start + strings.Repeat(" ", c.size+past-len(c.start+c.end)) + c.end
			checks, notes := detectIn(testkit.NewFolder(t, content), content, "")
			if len(checks) == 0 || strings.Contains(fmt.Sprint(notes), c.limit) != (past == 1) {
				t.Errorf("%s, %d past: %v, %q", file, past, checks, notes)
			}
		}
	}
}

func TestAFrontEndDoesNotHideTheRestOfTheProject(t *testing.T) {
	const npm = "npm: $ npm test"
	beside := func(content files) files {
		content["package.json"] = `{"scripts": {"test": "node check.js"}}`
		return content
	}
	runExamples(t, []example{
		{name: "RSpec", files: beside(files{"Gemfile": "", "spec/a_spec.rb": "", "docs/Gemfile": ""}), want: []string{npm, "rspec: $ bundle exec rspec"}},
		{name: "RSpec without Bundler", files: files{".rspec": "", "spec/a_spec.rb": "", "Makefile": "test:\n\trspec\n"}, want: []string{"rspec: $ rspec"}},
		{
			name:  "PHPUnit",
			files: beside(files{"composer.json": `{"require-dev": {"phpunit/phpunit": "^11"}}`, "phpunit.xml.dist": "", "tests/ATest.php": ""}),
			want:  []string{npm, "phpunit: $ vendor/bin/phpunit"},
		},
		{
			name:  "Pest",
			files: beside(files{"composer.json": `{"require-dev": {"pestphp/pest": "^3"}}`, "phpunit.xml": "", "tests/ATest.php": ""}),
			want:  []string{npm}, note: "Pest's tests get no check",
		},
		{name: "Elixir", files: beside(files{"api/mix.exs": "", "api/test/a_test.exs": ""}), want: []string{npm}, note: "api: its Elixir tests get no check"},
		{name: "CTest", files: beside(files{"CMakeLists.txt": "include(CTest)"}), want: []string{npm}, note: "its CTest tests get no check"},
		{
			name:  "Elixir behind make",
			files: beside(files{"mix.exs": "", "test/a_test.exs": "", "Makefile": "test:\n\tmix test\n"}),
			want:  []string{npm, "make: $ make test"},
		},
	})
}
