package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/workspace"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// user is a scratch home, with a repository in its folder "repo".
type user struct {
	testkit.Folder
	t     *testing.T
	place workspace.Place
}

const binary = "/opt/tools/loopllm"

func newUser(t *testing.T, files testkit.Files) user {
	t.Helper()
	home := testkit.NewFolder(t, files)
	testkit.Must(0, os.MkdirAll(home.Path("repo"), 0o755))
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, home.Dir)
	}
	t.Setenv("XDG_CONFIG_HOME", "")
	return user{home, t, workspace.Place{Root: home.Path("repo"), Repo: &git.Repo{}, Home: project.Home(t.TempDir())}}
}

func (u user) options(options Options, hosts string) Options {
	options.Place, options.Hosts = u.place, strings.Split(hosts, ",")
	if options.Binary == "" {
		options.Binary = binary
	}
	return options
}

func (u user) install(hosts string, options Options) schema.InstallReport {
	return testkit.Must(Run(u.options(options, hosts)))
}

func (u user) uninstall(hosts string) schema.InstallReport {
	return testkit.Must(Uninstall(u.options(Options{}, hosts)))
}

func (u user) loseRecord() { testkit.Must(0, os.RemoveAll(string(u.place.Home))) }

// tree has every file's mode and bytes, every link's target, and every folder.
func (u user) tree() map[string]string {
	tree := map[string]string{}
	testkit.Must(0, filepath.WalkDir(u.Dir, func(path string, entry fs.DirEntry, err error) error {
		name := filepath.ToSlash(testkit.Must(filepath.Rel(u.Dir, path)))
		tree[name] = testkit.Must(entry.Info()).Mode().String()
		if target, err := os.Readlink(path); err == nil {
			tree[name] += target
		} else if !entry.IsDir() {
			tree[name] += string(testkit.Must(os.ReadFile(path)))
		}
		return err
	}))
	return tree
}

func (u user) wantTree(when string, want map[string]string) {
	u.t.Helper()
	if diff := cmp.Diff(want, u.tree()); diff != "" {
		u.t.Fatalf("%s (-want +got):\n%s", when, diff)
	}
}

func (u user) wantFile(name, want string) {
	u.t.Helper()
	if diff := cmp.Diff(want, u.Read(name)); diff != "" {
		u.t.Fatalf("%s (-want +got):\n%s", name, diff)
	}
}

// wantAction returns the first change to a file.
func (u user) wantAction(report schema.InstallReport, name string, want schema.FileAction) schema.FileChange {
	u.t.Helper()
	for _, host := range report.Hosts {
		for _, file := range host.Files {
			if file.Path == u.Path(name) && file.Action == want {
				return file
			}
		}
	}
	u.t.Fatalf("%s was not %s: %+v", name, want, report)
	return schema.FileChange{}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
