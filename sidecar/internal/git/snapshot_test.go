package git_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func keepAll(string) bool { return false }

func open(t *testing.T, dir string) (*git.Repo, *git.Objects) {
	t.Helper()
	repo := testkit.Must(git.Open(t.Context(), dir))
	return repo, testkit.Must(repo.Objects(t.TempDir()))
}

func snapshot(t *testing.T, folder testkit.Folder) string {
	t.Helper()
	_, objects := open(t, folder.Dir)
	return testkit.Must(objects.Snapshot(t.Context(), keepAll)).Tree
}

func changedSinceHead(t *testing.T, folder testkit.Folder) []string {
	t.Helper()
	_, objects := open(t, folder.Dir)
	var paths []string
	for _, change := range testkit.Must(objects.Diff(t.Context(), "HEAD", testkit.Must(objects.Snapshot(t.Context(), keepAll)).Tree)) {
		paths = append(paths, change.Path)
	}
	return paths
}

func wantChanged(t *testing.T, folder testkit.Folder, want ...string) {
	t.Helper()
	if got := changedSinceHead(t, folder); !slices.Equal(got, want) {
		t.Fatalf("changed %q, want %q", got, want)
	}
}

// wantAddAll also checks that the snapshot wrote nothing under .git.
func wantAddAll(t *testing.T, folder testkit.Folder) {
	t.Helper()
	gitDir := folder.Git("rev-parse", "--path-format=absolute", "--git-common-dir")
	before := contents(gitDir)
	got := snapshot(t, folder)
	if after := contents(gitDir); !maps.Equal(before, after) {
		t.Fatalf("the snapshot wrote to .git:\n%q\n%q", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
	}
	folder.Git("add", "-A")
	if want := folder.Git("write-tree"); got != want {
		t.Fatalf("snapshot %s, git add -A %s:\n%s", got, want, folder.Git("status", "--short"))
	}
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			files[path] = string(testkit.Must(os.ReadFile(path)))
		}
		return nil
	})
	return files
}

func TestSnapshotEqualsAddAllAfterRandomEdits(t *testing.T) {
	names := []string{"a", "a/b", "a/b/c", "d e", "dé/ü.txt", "-x", "new\nline", "[g]*", "x.log", "a/y.log", ":colon"}
	random := rand.New(rand.NewPCG(1, 2))
	repo := testkit.NewRepo(t, testkit.Files{".gitignore": "*.log\n"})
	for round := range 60 {
		for range 1 + random.IntN(5) {
			name := names[random.IntN(len(names))]
			for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
				if info, err := os.Lstat(repo.Path(dir)); err == nil && !info.IsDir() {
					repo.Remove(dir)
				}
			}
			_ = os.RemoveAll(repo.Path(name))
			switch random.IntN(6) {
			case 0:
			case 1:
				_ = os.Symlink("elsewhere", repo.Path(name))
			case 2:
				repo.Write(testkit.Files{name: "#!/bin/sh\n"})
			case 3:
				repo.Write(testkit.Files{name: fmt.Sprint(round % 10)})
				repo.Git("--literal-pathspecs", "add", "--force", "--", name)
			default:
				repo.Write(testkit.Files{name: fmt.Sprint(round % 10)})
			}
		}
		wantAddAll(t, repo)
	}
}

func TestSnapshotEqualsAddAllInEveryKindOfCheckout(t *testing.T) {
	for name, prepare := range map[string]func(*testing.T, testkit.Folder) testkit.Folder{
		"no commit yet": func(t *testing.T, _ testkit.Folder) testkit.Folder { return testkit.NewRepo(t, nil) },
		"subfolder":     func(_ *testing.T, repo testkit.Folder) testkit.Folder { return repo.Sub("dir") },
		"detached": func(_ *testing.T, repo testkit.Folder) testkit.Folder {
			repo.Git("checkout", "-q", "--detach")
			return repo
		},
		"worktree with an odd path": func(t *testing.T, repo testkit.Folder) testkit.Folder {
			other := testkit.NewFolder(t, nil).Sub("wörk tree")
			repo.Git("worktree", "add", "-q", "-b", "work", other.Dir)
			return other
		},
		"shallow clone with a colon in its path": func(t *testing.T, repo testkit.Folder) testkit.Folder {
			repo.Commit("second")
			clone := testkit.NewFolder(t, nil).Sub(`a:"b`)
			repo.Git("clone", "-q", "--depth=1", "file://"+repo.Dir, clone.Dir)
			return clone
		},
		"merge in progress": func(_ *testing.T, repo testkit.Folder) testkit.Folder {
			repo.Git("checkout", "-qb", "other")
			repo.Write(testkit.Files{"dir/b": "theirs"})
			repo.Remove("c")
			repo.Commit("theirs")
			repo.Git("checkout", "-q", "main")
			repo.Write(testkit.Files{"dir/b": "ours", "c": "ours"})
			repo.Commit("ours")
			repo.Run("sh", "-c", "! git merge other")
			return repo
		},
		"split index and a hook": func(_ *testing.T, repo testkit.Folder) testkit.Folder {
			repo.Git("config", "core.splitIndex", "true")
			repo.Git("update-index", "--split-index")
			repo.Write(testkit.Files{".git/hooks/post-index-change": "#!/bin/sh\necho >> .git/hook-ran\n"})
			return repo
		},
		"clean filter and line ends": func(_ *testing.T, repo testkit.Folder) testkit.Folder {
			repo.Git("config", "filter.upper.clean", "tr a-z A-Z")
			repo.Write(testkit.Files{".gitattributes": "a filter=upper\n*.txt text\n", "crlf.txt": "one\r\ntwo\r\n"})
			return repo
		},
		"intent to add": func(_ *testing.T, repo testkit.Folder) testkit.Folder {
			repo.Write(testkit.Files{"later": "x", "empty": ""})
			repo.Git("add", "-N", "later", "empty")
			return repo
		},
		"sha256": func(t *testing.T, _ testkit.Folder) testkit.Folder {
			repo := testkit.NewFolder(t, nil)
			repo.Git("init", "-q", "--object-format=sha256")
			return repo
		},
		"lfs": func(t *testing.T, repo testkit.Folder) testkit.Folder {
			testkit.Need(t, "git-lfs")
			repo.Git("lfs", "install", "--local")
			repo.Git("lfs", "track", "*.bin")
			repo.Write(testkit.Files{"old.bin": "old"})
			repo.Commit("large")
			repo.Write(testkit.Files{"new.bin": "new"})
			return repo
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder := prepare(t, testkit.NewRepo(t, testkit.Files{"a": "1", "c": "1", "dir/b": "1"}))
			folder.Write(testkit.Files{"a": "edited", "néw file": "x"})
			wantAddAll(t, folder)
		})
	}
}

func TestHiddenEditsCount(t *testing.T) {
	for _, flags := range [][]string{{"--assume-unchanged"}, {"--skip-worktree"}, {"--assume-unchanged", "--skip-worktree"}} {
		repo := testkit.NewRepo(t, testkit.Files{"edited": "1", "deleted": "1", "same": "1"})
		for _, flag := range flags {
			repo.Git("update-index", flag, "edited", "deleted", "same")
		}
		repo.Write(testkit.Files{"edited": "2"})
		repo.Remove("deleted")
		wantChanged(t, repo, "deleted", "edited")
	}
}

func TestEditWithTheSameSizeAndTimeCounts(t *testing.T) {
	repo := testkit.NewRepo(t, testkit.Files{"a": "1"})
	old := time.Now().Add(-time.Hour)
	testkit.Must(0, os.Chtimes(repo.Path("a"), old, old))
	repo.Git("config", "core.trustCtime", "false")
	repo.Git("config", "core.checkStat", "minimal")
	repo.Git("update-index", "--refresh")
	time.Sleep(1100 * time.Millisecond) // git may keep only whole seconds
	repo.Write(testkit.Files{"a": "2"})
	testkit.Must(0, os.Chtimes(repo.Path("a"), old, old))
	wantChanged(t, repo, "a")
}

func TestSparseCheckoutDeletesNothing(t *testing.T) {
	for _, index := range []string{"--sparse-index", "--no-sparse-index"} {
		repo := testkit.NewRepo(t, testkit.Files{"in/a": "1", "out/b": "1", "out/c": "1"})
		repo.Git("sparse-checkout", "set", "--cone", index, "in")
		wantChanged(t, repo)
		repo.Write(testkit.Files{"in/a": "2", "out/b": "2", "out/new": "2"})
		wantChanged(t, repo, "in/a", "out/b", "out/new")
	}
}

func TestAuditFileAndNestedRepositoriesAreLeftOut(t *testing.T) {
	repo := testkit.NewRepo(t, testkit.Files{"a": "1"})
	want := snapshot(t, repo)
	repo.Write(testkit.Files{git.AuditFile: "{}"})
	repo.Commit("receipt")
	repo.Write(testkit.Files{git.AuditFile: "[]", "empty/x": "1", "full/x": "1"})
	repo.Sub("empty").Git("init", "-q")
	repo.Sub("full").Git("init", "-q")
	repo.Sub("full").Commit("nested")
	if got := snapshot(t, repo); got != want {
		t.Errorf("tree %s, want %s", got, want)
	}
	wantChanged(t, repo)
}

func TestEditsInsideASubmoduleCount(t *testing.T) {
	library := testkit.NewRepo(t, testkit.Files{"lib": "1"})
	repo := testkit.NewRepo(t, testkit.Files{"a": "1"})
	repo.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.Dir, "sub module")
	repo.Git("config", "-f", ".gitmodules", "submodule.sub module.ignore", "all")
	repo.Commit("submodule")
	wantChanged(t, repo)

	seen := map[string]bool{snapshot(t, repo): true}
	for _, edit := range []func(){
		func() { repo.Write(testkit.Files{"sub module/lib": "2"}) },
		func() { repo.Write(testkit.Files{"sub module/lib": "3"}) },
		func() { repo.Write(testkit.Files{"sub module/new": "1"}) },
		func() { repo.Sub("sub module").Commit("inside") },
	} {
		edit()
		tree := snapshot(t, repo)
		if seen[tree] || snapshot(t, repo) != tree {
			t.Fatalf("edit %d gave a tree that is old or unstable", len(seen))
		}
		seen[tree] = true
		wantChanged(t, repo, "sub module")
	}
}

func TestGitErrorsAreErrors(t *testing.T) {
	for name, damage := range map[string]func(testkit.Folder){
		"index": func(repo testkit.Folder) { repo.Write(testkit.Files{".git/index": strings.Repeat("junk", 30)}) },
		"filter": func(repo testkit.Folder) {
			repo.Git("config", "filter.broken.clean", "false")
			repo.Git("config", "filter.broken.required", "true")
			repo.Write(testkit.Files{".gitattributes": "a filter=broken\n", "a": "edited"})
		},
	} {
		repo := testkit.NewRepo(t, testkit.Files{"a": "1"})
		damage(repo)
		_, objects := open(t, repo.Dir)
		if got, err := objects.Snapshot(t.Context(), keepAll); err == nil {
			t.Errorf("a broken %s gave tree %s", name, got.Tree)
		}
	}
}

func TestAHooksEnvironmentDoesNotRedirectGit(t *testing.T) {
	repo := testkit.NewRepo(t, testkit.Files{"a": "1"})
	other := testkit.NewRepo(t, testkit.Files{"b": "1"})
	want := snapshot(t, repo)
	t.Setenv("GIT_DIR", other.Path(".git"))
	t.Setenv("GIT_INDEX_FILE", other.Path(".git/index"))
	if got := snapshot(t, repo); got != want {
		t.Errorf("tree %s, want %s", got, want)
	}
}
