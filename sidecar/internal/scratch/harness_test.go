package scratch

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// stage is a working tree, and a furnished checkout of its last commit.
type stage struct {
	t                *testing.T
	origin, checkout testkit.Folder
	env              []string
	unproven         string
}

// newStage also checks, when the test ends, that nothing in origin has changed since.
func newStage(t *testing.T, origin testkit.Folder, cache string, sameCode bool) stage {
	t.Helper()
	s := stage{t: t, origin: origin, checkout: testkit.NewFolder(t, nil).Sub("a checkout")}
	origin.Git("clone", "-q", ".", s.checkout.Dir)
	ignored := strings.Split(origin.Git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"), "\x00")
	before := fingerprints(t, origin.Dir)
	t.Cleanup(func() {
		if diff := cmp.Diff(before, fingerprints(t, origin.Dir)); diff != "" {
			t.Errorf("the working tree was written to:\n%s", diff)
		}
	})
	var err error
	if s.env, s.unproven, err = Furnish(origin.Dir, s.checkout.Dir, cache, ignored, sameCode); err != nil {
		t.Fatal(err)
	}
	return s
}

func fingerprints(t *testing.T, root string) map[string]string {
	prints := map[string]string{}
	err := filepath.WalkDir(root, func(file string, _ fs.DirEntry, _ error) error {
		info, err := os.Lstat(file)
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(file)
		}
		prints[file] = fmt.Sprintf("%v %d %x", info.Mode(), info.ModTime().UnixNano(), sha256.Sum256(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return prints
}

// mustPass runs a command in the checkout. Its tests assert whose code they see.
func (s stage) mustPass(command string, tests int) {
	s.t.Helper()
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "PYTHON") })
	var log strings.Builder
	session, err := runner.Prepare(runner.Spec{
		Command: command, Root: s.checkout.Dir, Dir: s.checkout.Dir, Origin: s.origin.Dir, Env: append(inherited, s.env...), Scratch: s.t.TempDir(),
	}, &log)
	if err != nil {
		s.t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", session.Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.checkout.Dir, session.Env, session, session
	err = cmd.Run()
	if got := session.Finish(); err != nil || got.Report.Passed != tests || got.Unproven+s.unproven != "" {
		s.t.Errorf("%s: %v, unproven %q, %+v\n%s", command, err, s.unproven, got, &log)
	}
}
