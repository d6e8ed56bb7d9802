package git_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/testkit"
)

func TestOpenTellsNoRepositoryFromABrokenOne(t *testing.T) {
	if _, err := git.Open(t.Context(), testkit.NewFolder(t, nil).Dir); !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("a plain folder gave %v", err)
	}
	broken := testkit.NewRepo(t, testkit.Files{"a": "1"})
	broken.Write(testkit.Files{".git/HEAD": "junk"})
	if _, err := git.Open(t.Context(), broken.Dir); err == nil || errors.Is(err, git.ErrNoRepository) {
		t.Errorf("a broken repository gave %v", err)
	}
}

func TestDefaultBranchPrefersTheRemotes(t *testing.T) {
	origin := testkit.NewRepo(t, testkit.Files{"a": "1"})
	repo, _ := open(t, origin.Dir)
	if got := testkit.Must(repo.DefaultBranch(t.Context())).Name; got != "main" {
		t.Errorf("without a remote: %q", got)
	}
	origin.Git("branch", "-m", "release/next")
	if got := testkit.Must(repo.DefaultBranch(t.Context())); got != (git.Branch{}) {
		t.Errorf("with no usual name: %v", got)
	}
	clone := testkit.NewFolder(t, nil)
	clone.Git("clone", "-q", "--origin", "up", origin.Dir, ".")
	clone.Git("checkout", "-qb", "main")
	repo, _ = open(t, clone.Dir)
	if got := testkit.Must(repo.DefaultBranch(t.Context())).Name; got != "up/release/next" {
		t.Errorf("in a clone: %q", got)
	}
}

func TestMergeBaseCountsAMergeInProgress(t *testing.T) {
	folder := testkit.NewRepo(t, testkit.Files{"a": "1"})
	folder.Git("branch", "work")
	main := folder.Commit("on main")
	folder.Git("checkout", "-q", "work")
	folder.Commit("on work")
	folder.Git("merge", "--no-commit", "--no-ff", "main")
	repo, _ := open(t, folder.Dir)
	if got := testkit.Must(repo.MergeBase(t.Context(), main, "HEAD")); got != main {
		t.Errorf("merge-base %s, want %s", got, main)
	}
}

func TestMovesSinceTellsCommitsFromImports(t *testing.T) {
	folder := testkit.NewRepo(t, testkit.Files{"a": "1"})
	folder.Git("checkout", "-qb", "other")
	theirs := folder.Commit("theirs")
	folder.Git("checkout", "-q", "main")
	start, at := folder.Git("rev-parse", "HEAD"), time.Now()
	folder.Git("merge", "-q", "other")
	mine := folder.Commit("mine")

	repo, _ := open(t, folder.Dir)
	moves, known, err := repo.MovesSince(t.Context(), start, at)
	want := []git.Move{{From: theirs, To: mine}, {From: start, To: theirs, Imported: true}}
	if err != nil || !known || !slices.Equal(moves, want) {
		t.Errorf("got %v, %v, %v; want %v", moves, known, err, want)
	}
	folder.Remove(".git/logs")
	if _, known, err := repo.MovesSince(t.Context(), start, at); known || err != nil {
		t.Errorf("without a reflog: %v, %v", known, err)
	}
}

func TestACommitsTreeIsWhatItsSnapshotWouldBe(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		folder := testkit.NewFolder(t, nil)
		folder.Git("init", "-q", "--object-format="+format)
		for _, files := range []testkit.Files{{git.AuditFile: "1"}, {"a": "", ".loopllm.yml": ""}, {".loopllm/a": "", ".loopllm/z/audit.json": ""}} {
			folder.Write(files)
			folder.Commit("next")
			repo, _ := open(t, folder.Dir)
			if got, want := testkit.Must(repo.Log(t.Context(), 1, "HEAD"))[0].Tree, snapshot(t, folder); got != want {
				t.Errorf("%s with %v: %s, want %s", format, files, got, want)
			}
		}
	}
}

func TestAPatchHasOneIDWhateverAnEditorPassesToHooks(t *testing.T) {
	folder := testkit.NewRepo(t, testkit.Files{"a.txt": "1\n2\n3\n"})
	folder.Write(testkit.Files{"a.txt": "1\n2\n4\n"})
	pair := git.Pair{From: folder.Git("rev-parse", "HEAD^{tree}"), To: folder.Git("rev-parse", folder.Commit("next")+"^{tree}")}
	id := func() string {
		_, objects := open(t, folder.Dir)
		return testkit.Must(objects.PatchIDs(t.Context(), []git.Pair{pair}))[pair]
	}
	want := id()
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	t.Setenv("GIT_DIFF_OPTS", "-u0")
	if got := id(); got != want || want == "" {
		t.Errorf("got %q, want %q", got, want)
	}
}
