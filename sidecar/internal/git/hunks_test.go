package git_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/testkit"
)

func TestHunksRebuildEachFile(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	names := []string{"plain.txt", "with space.txt", "é\"quote.txt", "b/hidden.lock"}
	pool := []string{"a\n", "b\n", "\n", "-- a/other\n", "++ b/other\n", "@@ -1 +1 @@\n", "\\ x\n", "c\r\n", "diff --git a b\n"}
	next := func() testkit.Files {
		files := testkit.Files{".gitattributes": "* -diff\n"}
		for _, name := range names {
			for range random.IntN(12) {
				files[name] += pool[random.IntN(len(pool))]
			}
			files[name] += name + []string{"", "\n"}[random.IntN(2)]
		}
		return files
	}
	before := next()
	folder := testkit.NewRepo(t, before)
	repo, err := git.Open(t.Context(), folder.Dir)
	if err != nil {
		t.Fatal(err)
	}
	objects, err := repo.Objects(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for range 15 {
		after := next()
		folder.Write(after)
		commit := folder.Commit("next")
		var hunks []git.Hunk
		if err := objects.EachCommitHunk(t.Context(), []string{commit}, func(hunk git.Hunk) { hunks = append(hunks, hunk) }); err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			lines := slices.Collect(strings.Lines(before[name]))
			for _, hunk := range slices.Backward(hunks) {
				if first := hunk.OldLine - min(hunk.Removed, 1); hunk.Path == name && hunk.Commit == commit {
					lines = slices.Replace(lines, first, first+hunk.Removed, hunk.Text)
				}
			}
			if got := strings.Join(lines, ""); strings.TrimSuffix(got, "\n") != strings.TrimSuffix(after[name], "\n") {
				t.Fatalf("%s: got %q, want %q from %+v", name, got, after[name], hunks)
			}
		}
		before = after
	}
}
