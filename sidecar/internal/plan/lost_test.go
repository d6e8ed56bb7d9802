//go:build unix

package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

// inTwoWorktrees passes one node in each, and both change the file lib.
func inTwoWorktrees(t *testing.T, base, ours, theirs string) *agent {
	a := inRepository(t, testkit.Files{"lib": base})
	a.compile(after("here"), after("there"))
	side := testkit.NewFolder(t, nil).Sub("side")
	a.Git("worktree", "add", "-b", "side", side.Dir)
	side.Write(testkit.Files{"lib": theirs})
	a.colleague(side).submit("there", "Edited.", schema.Verified, schema.EvidenceChecks)
	a.Write(testkit.Files{"lib": ours})
	a.submit("here", "Edited.", schema.Verified, schema.EvidenceChecks)
	return a
}

// wantLost merges, and wants a note with that text, or with "" none.
func (a *agent) wantLost(files testkit.Files, note string) {
	a.t.Helper()
	a.Write(files)
	merged := testkit.Must(a.merge())
	notes := strings.Join(merged.Notes, " ")
	noted, advised := strings.Contains(notes, "is not in this tree"), strings.Contains(merged.Guidance, "bring it over")
	if !merged.Merged || noted != (note != "") || advised != noted || !strings.Contains(notes, note) {
		a.t.Errorf("%q: got %q and %q, want %q", files, notes, merged.Guidance, note)
	}
}

func TestAnEditToAFileThatTwoWorktreesChangedMustReachTheMerge(t *testing.T) {
	const base, foo, bar = "package lib\n", "\nfunc Foo() int {\n\treturn 1\n}\n", "\nfunc Bar() int {\n\treturn 2\n}\n"
	a := inTwoWorktrees(t, base, base+foo, base+bar)
	_, err := a.merge()
	wantError(t, err, "side (2 of 3 changed lines in lib) is not in")
	a.Write(testkit.Files{"lib": base + bar})
	_, err = a.merge()
	wantError(t, err, "(2 of 3 changed lines in lib) is no longer in")

	a.wantLost(testkit.Files{"lib": base + foo + strings.Replace(bar, "2", "1", 1)}, "1 of 3 changed lines in lib")
	a.wantLost(testkit.Files{"lib": base + foo + "\nvar Bar = func() int { return 2 }\n"}, "2 of 3 changed lines in lib")
	a.wantLost(testkit.Files{"lib": base + bar + foo}, "")
	a.wantLost(testkit.Files{"lib": strings.NewReplacer("\n", "\r\n", "\t", "  ").Replace(base + foo + bar)}, "")
	a.wantLost(testkit.Files{"lib": base + foo, "moved": base + bar}, "")
}

func TestALineThatBothWorktreesReplacedIsNoted(t *testing.T) {
	inTwoWorktrees(t, "limit = 1\n", "limit = 2\n", "limit = 3\n").wantLost(nil, "1 of 2 changed lines in lib")
}

func TestALostRemovalIsRefused(t *testing.T) {
	_, err := inTwoWorktrees(t, "a\nb\nc\n", "a\nb\nc\nd\n", "b\nc\n").merge()
	wantError(t, err, "(1 of 1 changed lines in lib) is not in")
}

func TestEditsToTwoHalvesOfAFileAreBothFound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5 {
		// Each side edits its own half, with lines that repeat.
		half := func(name string) (before, edited string) {
			var lines []string
			for range 8 {
				lines = append(lines, fmt.Sprintln(name, random.IntN(5)))
			}
			before, at := strings.Join(lines, ""), random.IntN(6)
			return before, strings.Join(slices.Replace(lines, at, at+random.IntN(3), fmt.Sprintln(name, random.IntN(5)), "new\n"), "")
		}
		top, ours := half("top")
		bottom, theirs := half("bottom")
		a := inTwoWorktrees(t, top+"-\n"+bottom, ours+"-\n"+bottom, top+"-\n"+theirs)
		a.wantLost(testkit.Files{"lib": ours + "-\n" + theirs}, "")
	}
}
