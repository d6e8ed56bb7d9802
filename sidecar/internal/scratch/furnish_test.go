package scratch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/testkit"
)

func TestIgnoredFilesAreCopiedOrLeftOut(t *testing.T) {
	t.Parallel()
	origin := testkit.NewRepo(t, testkit.Files{".gitignore": ".env\ndata/\nbig/\ndist/\n__pycache__/\nconftest.py\n"})
	wanted := map[string]bool{
		".env": true, "data/deep/a.json": true, "dist/a.js": true,
		"dist/a.test.js": false, "conftest.py": false, "__pycache__/a.pyc": false, "big/small": false, "big/huge": false,
	}
	for name := range wanted {
		origin.Write(testkit.Files{name: "text"})
	}
	if err := os.Truncate(origin.Path("big/huge"), maxEntryBytes+1); err != nil {
		t.Fatal(err)
	}
	s := newStage(t, origin, t.TempDir(), false)
	for name, want := range wanted {
		if exists(s.checkout.Path(name)) != want {
			t.Errorf("%s: want furnished = %v", name, want)
		}
		s.checkout.Write(testkit.Files{name: "a test wrote this"})
	}
	if !strings.HasPrefix(s.unproven, "big was left out") {
		t.Errorf("unproven = %q", s.unproven)
	}
}

func TestNothingIsWrittenThroughTheCheckoutsLinks(t *testing.T) {
	t.Parallel()
	origin, checkout, outside := testkit.NewFolder(t, testkit.Files{"out/a.txt": "", "out/b/c.txt": ""}), t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(checkout, "out")); err != nil {
		t.Fatal(err)
	}
	for _, ignored := range []string{"out/", "out/a.txt", "out/b/"} {
		_, _, err := Furnish(origin.Dir, checkout, t.TempDir(), []string{ignored}, true)
		if written, _ := os.ReadDir(outside); err != nil || len(written) > 0 {
			t.Errorf("%s: %v, wrote %v", ignored, err, written)
		}
	}
}

func TestGoVendor(t *testing.T) {
	t.Parallel()
	origin := testkit.NewRepo(t, testkit.Files{
		".gitignore": "vendor/\n", "go.mod": "module m\ngo 1.21\nrequire example.test/dep v1.0.0\n",
		"a_test.go":          "package m\nimport (\"testing\"; _ \"example.test/dep\")\nfunc TestA(t *testing.T) {}",
		"vendor/modules.txt": "# example.test/dep v1.0.0\n## explicit\nexample.test/dep\n", "vendor/example.test/dep/dep.go": "package dep",
	})
	newStage(t, origin, t.TempDir(), false).mustPass("go test ./...", 1)
}

func TestCargoNeverServesAnotherTreesBuild(t *testing.T) {
	testkit.Need(t, "cargo")
	t.Parallel()
	const test = "#[test] fn one() {}\n"
	origin := testkit.NewRepo(t, testkit.Files{
		".gitignore": "target/\n", "Cargo.toml": "[package]\nname = \"a\"\nversion = \"0.1.0\"\n", "src/lib.rs": test, "target/CACHEDIR.TAG": "",
	})
	cache := t.TempDir()
	s := newStage(t, origin, cache, false)
	s.mustPass("cargo test --lib && test -d target/debug", 1)

	s.checkout.Write(testkit.Files{"src/lib.rs": test + "#[test] fn two() {}\n"})
	longAgo := time.Now().Add(-time.Hour)
	if err := os.Chtimes(s.checkout.Path("src/lib.rs"), longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Furnish(origin.Dir, s.checkout.Dir, cache, nil, false); err != nil {
		t.Fatal(err)
	}
	s.mustPass("cargo test --lib", 2)
}
