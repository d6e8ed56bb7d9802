//go:build unix

package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/testkit"
)

func (p project) ageState() {
	longAgo := time.Now().AddDate(0, -1, 0)
	testkit.Must(0, filepath.WalkDir(p.outside.Path("home"), func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, longAgo, longAgo) }))
}

func (p project) garbage(args ...string) map[string]int {
	p.t.Helper()
	counts := map[string]int{}
	for _, item := range asJSON[schema.Collected](p, 0, append([]string{"gc"}, args...)...).Items {
		counts[item.Kind] = item.Count
	}
	return counts
}

func TestGCKeepsWhatOpenWorkAndReceiptsNeed(t *testing.T) {
	p := switchedProject(t)
	p.Write(testkit.Files{"committed/file": "its folder is in the clone alone"})
	p.Commit("a folder")
	trees := map[string]string{}
	for _, name := range []string{"passing", "of a loop", "last"} {
		p.Write(testkit.Files{"deep/notes": name})
		trees[name] = p.verify(schema.Verified).Tree
	}
	testkit.Must(0, p.store().AddLoop(t.Context(), store.Loop{ID: "open", Root: p.Dir, Start: &store.Moment{Tree: trees["of a loop"]}}))
	if found := p.garbage("--apply"); found["logs"]+found["snapshot objects"] != 0 {
		t.Fatalf("new things were cleared: %v", found)
	}

	p.ageState()
	planned := p.garbage()
	if cleared := p.garbage("--apply"); planned["logs"] != 3 || cleared["logs"] != 3 || cleared["snapshot objects"] < 3 {
		t.Fatalf("planned %v, cleared %v", planned, cleared)
	}
	w := p.openWindow("")
	for name, want := range map[string]string{"passing": "", "of a loop": "of a loop", "last": "last"} {
		if got := ask[schema.Text](w, "file/base", schema.BaseFileArgs{Root: p.Dir, Base: trees[name], Path: "deep/notes"}); got.Text != want {
			t.Errorf("the snapshot %q holds %q", name, got.Text)
		}
	}
	p.Write(testkit.Files{"deep/notes": "passing"})
	p.Commit("the first tree")
	if status := asJSON[schema.Audit](p, 0, "audit").Commits[0].Status; status != schema.Verified {
		t.Fatalf("its receipt says %s", status)
	}
	p.verify(schema.Verified)
}

func TestGCClearsAKilledRunAndSparesALiveOne(t *testing.T) {
	p := gatedProject(t)
	run := p.command("verify")
	testkit.Must(0, run.Start())
	p.runningCheck()
	if found := p.garbage("--apply", "--days", "0"); found["scratch checkouts"] != 0 {
		t.Fatalf("it cleared a live run: %v", found)
	}
	testkit.Must(0, run.Process.Kill())
	_ = run.Wait()
	if found := p.garbage("--apply"); found["scratch checkouts"] != 1 {
		t.Fatalf("found %v", found)
	}
}

func TestGCLeavesAProjectThatItCannotRead(t *testing.T) {
	p := switchedProject(t)
	log := p.verify(schema.Verified).Checks[0].Log
	testkit.Must(0, os.WriteFile(asJSON[schema.Paths](p, 0, "paths").DB, []byte(strings.Repeat("damage", 999)), 0o600))
	p.outside.Write(testkit.Files{"home/projects/0123456789ab/store.db": "the Python tool's", "home/projects/0123456789ab/logs/old": ""})
	p.ageState()
	if report := asJSON[schema.Collected](p, 1, "gc", "--apply"); len(report.Skipped) != 1 {
		t.Fatalf("skipped %q", report.Skipped)
	}
	testkit.Must(os.Stat(log))
	p.outside.Read("home/projects/0123456789ab/logs/old")
}

func TestGCKeepsAnOpenReviewAndClearsExpiredGrants(t *testing.T) {
	p := switchedProject(t)
	p.want(0, "broker", "repository", "add", "--repository", "app", "--repo", p.Dir)
	p.want(0, "broker", "task", "bind", "--repository", "app", "--task", "work")
	for _, life := range []string{"1ms", "1h"} {
		p.want(0, "broker", "workspace", "grant", "--task", "work", "--ttl", life)
	}
	for i, args := range [][]string{nil, {"--apply"}, nil} {
		if got, want := p.garbage(args...)["expired tokens and grants"], []int{1, 1, 0}[i]; got != want {
			t.Errorf("run %d found %d, want %d", i, got, want)
		}
	}

	p.Write(testkit.Files{"deep/notes": "under review"})
	tree := asJSON[schema.BrokerHandoff](p, 0, "broker", "review").CandidateDigest
	p.Remove("deep/notes")
	p.ageState()
	testkit.Must(0, os.Symlink(p.outside.Path("home"), p.outside.Path("alias")))
	aliased := p
	aliased.env = append(slices.Clone(p.env), "LOOPLLM_HOME="+p.outside.Path("alias"))
	if found := aliased.garbage("--apply"); found["snapshot objects"] != 0 {
		t.Errorf("it cleared %v", found)
	}
	if got := ask[schema.Text](p.openWindow(""), "file/base", schema.BaseFileArgs{Root: p.Dir, Base: tree, Path: "deep/notes"}); got.Text != "under review" {
		t.Errorf("the snapshot holds %q", got.Text)
	}
	p.want(0, "broker", "task", "finish", "--task", "work")
	if found := aliased.garbage("--apply"); found["snapshot objects"] < 3 {
		t.Errorf("once the review is over, it cleared only %v", found)
	}
}

func TestGCFollowsNoLinkAmongTheSnapshots(t *testing.T) {
	p := switchedProject(t)
	p.verify(schema.Verified)
	const object = "elsewhere/objects/ab/cdef"
	p.outside.Write(testkit.Files{object: "not ours"})
	testkit.Must(0, os.Chtimes(p.outside.Path(object), time.Unix(1, 0), time.Unix(1, 0)))
	snapshots := testkit.Must(filepath.Glob(p.outside.Path("home/projects/*/snapshots")))[0]
	testkit.Must(0, os.Symlink(p.outside.Path("elsewhere"), filepath.Join(snapshots, "linked")))
	testkit.Must(0, os.Mkdir(filepath.Join(snapshots, "inner"), 0o700))
	testkit.Must(0, os.Symlink(p.outside.Path("elsewhere/objects"), filepath.Join(snapshots, "inner", "objects")))
	p.garbage("--apply")
	p.outside.Read(object)
}
