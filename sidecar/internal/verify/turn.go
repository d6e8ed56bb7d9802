package verify

import (
	"context"
	"slices"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/baseline"
	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/syntax"
)

// markInherited adds the findings that the last verdict before the agent's turn
// had too, and tells the agent to leave alone what is not its own.
func (v *verification) markInherited(findings []schema.Finding) {
	var earlier []schema.Finding
	if turn := v.request.Turn; turn != nil {
		if i := slices.IndexFunc(v.recent, func(each store.RecordedVerdict) bool { return each.At <= store.Timestamp(turn.At) }); i >= 0 {
			earlier = v.recent[i].Verdict.Findings
		}
	}
	for i, each := range findings {
		if each.Severity != schema.Review {
			findings[i].Inherited = false
		} else if each.Inherited || slices.ContainsFunc(earlier, func(old schema.Finding) bool {
			return old.Rule == each.Rule && old.Path == each.Path && old.Message == each.Message
		}) {
			findings[i].Inherited = true
			findings[i].Fix = "That edit was made before this loop began, perhaps by the user. If it is not yours, leave it and tell the user."
		}
	}
}

// markBroken marks what passed before the agent's turn and fails now, unless the agent says so itself.
func (v *verification) markBroken(ctx context.Context, plan plan, results []schema.CheckResult) error {
	if v.request.Turn == nil || reasons(results, schema.CheckFailed) == "" || claim.Admits(v.request.Claim, results) {
		return nil
	}
	tree := plan.snapshot.Tree
	before, err := v.answersFrom(ctx, *v.request.Turn, plan.change.base.head)
	if err != nil {
		return err
	}
	edits, err := v.edits(ctx, before, tree)
	if err != nil || len(edits) == 0 {
		return err
	}
	turn, err := v.planReplay(ctx, edits, tree)
	if err != nil {
		return err
	}
	breakage := baseline.Breakage{Before: before, IsNew: turn.IsNew}
	if undo := undoNewTests(edits, turn.NewTests); len(undo.Copy)+len(undo.Remove) > 0 {
		breakage.WithoutNewTests = sync.OnceValues(func() (string, error) { return v.tree.objects.Overlay(ctx, tree, before, undo) })
	}
	for i, result := range results {
		if result.Status != schema.CheckFailed {
			continue
		}
		breakage.Lab, breakage.Check, breakage.Passed = v.lab(plan, i), plan.affected[i], v.passedOn(before, result.Name)
		if breakage.Earlier, err = v.inventory(ctx, known(before), breakage.Check); err != nil {
			return err
		}
		if results[i], err = breakage.Examine(ctx, result); err != nil {
			return err
		}
	}
	return nil
}

// answersFrom is the turn's start with what a pull, checkout or rebase has brought in since laid over it.
// The user's uncommitted work stays in it, and the agent's own commits stay out, even if they were rebased.
func (v *verification) answersFrom(ctx context.Context, turn store.Moment, head string) (string, error) {
	tree := turn.Tree
	if head == turn.Head || head == "" {
		return tree, nil
	}
	moves, _, err := v.ws.Repo.MovesSince(ctx, turn.Head, turn.At)
	if err != nil {
		return "", err
	}
	for _, move := range imports(moves) {
		files, err := v.tree.objects.Diff(ctx, move.From, move.To)
		if err != nil {
			return "", err
		}
		brought := git.Overlay{Copy: map[string]string{}}
		for _, file := range files {
			if file.Deleted {
				brought.Remove = append(brought.Remove, file.Path)
			} else {
				brought.Copy[file.Path] = file.Path
			}
		}
		if tree, err = v.tree.objects.Overlay(ctx, tree, move.To, brought); err != nil {
			return "", err
		}
	}
	return tree, nil
}

// imports joins each run of imported moves into one, oldest first.
func imports(moves []git.Move) (joined []git.Move) {
	inRun := false
	for _, move := range slices.Backward(moves) {
		if move.Imported && inRun {
			joined[len(joined)-1].To = move.To
		} else if move.Imported {
			joined = append(joined, move)
		}
		inRun = move.Imported
	}
	return joined
}

// undoNewTests takes back the edits that made a test file longer.
func undoNewTests(edits []syntax.Edit, testFiles []string) git.Overlay {
	undo := git.Overlay{Copy: map[string]string{}}
	for _, edit := range edits {
		switch {
		case !slices.Contains(testFiles, edit.Path) || len(edit.New) <= len(edit.Old):
		case edit.OldPath == "":
			undo.Remove = append(undo.Remove, edit.Path)
		default:
			undo.Copy[edit.Path] = edit.OldPath
		}
	}
	return undo
}

func (v *verification) passedOn(tree, name string) bool {
	i := slices.IndexFunc(v.recent, func(each store.RecordedVerdict) bool { return each.Verdict.Tree == tree })
	return i >= 0 && slices.ContainsFunc(v.recent[i].Verdict.Checks, func(result schema.CheckResult) bool {
		return result.Name == name && result.Status == schema.CheckPassed
	})
}
