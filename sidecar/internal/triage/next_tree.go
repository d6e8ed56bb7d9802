package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/preflight"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// checkout is the working tree's branch. It is zero if that could not be read.
type checkout struct {
	schema.BranchState
	head string
}

// workingTree adds what the last verdict leaves to do, and reads the branch.
func (a *agenda) workingTree(ctx context.Context, ws *workspace.Workspace) (here checkout) {
	if skip(&a.ForgeState, "the last verdict; this branch", ws.NeedRepo()) {
		return here
	}
	tree, err := verify.Tree(ctx, ws)
	if skip(&a.ForgeState, "the last verdict; this branch", err) {
		return here
	}
	if here.BranchState, err = preflight.Branch(ctx, ws, "", tree); err == nil {
		here.head, err = ws.Repo.Head(ctx)
	}
	if skip(&a.ForgeState, "this branch", err) {
		here = checkout{}
	}
	hasWork := err != nil || here.Ahead > 0 || len(here.Uncommitted) > 0
	skip(&a.ForgeState, "the last verdict", a.verdict(ctx, ws, tree, hasWork))
	return here
}

func (a *agenda) verdict(ctx context.Context, ws *workspace.Workspace, tree string, hasWork bool) error {
	status, err := verify.StatusAt(ctx, ws, tree)
	if err != nil {
		return err
	}
	last := status.Verdict
	switch {
	case status.Review != nil && verify.IsOpenVeto(*status.Review):
		a.add(schema.NextAction{
			Kind: "verdict_failed", ID: status.Review.VetoID, Reason: "A reviewer has vetoed this tree.",
			Step: "Mend what `loopllm status` shows of the review. If it is mistaken, the user must overrule it.",
		})
	case status.Fresh && last.Status == schema.Failed:
		a.add(schema.NextAction{
			Kind: "verdict_failed", Reason: "The last verdict failed: " + quote(last.Summary, sentenceSize),
			Step: "Fix the failures that `loopllm status` shows, then run `loopllm verify`.",
		})
	case status.Running != nil:
		a.add(schema.NextAction{Kind: "verify", Reason: "The checks are running.", Step: "Wait for them, then run `loopllm status`."})
	case status.Fresh && last.Status == schema.Unverified:
		a.add(schema.NextAction{Kind: "verify", Reason: "The last verdict was unverified: " + quote(last.Summary, sentenceSize), Step: "Remove that cause, then run `loopllm verify`."})
	case !status.Fresh && (hasWork || last != nil && last.Status == schema.Failed):
		a.add(schema.NextAction{Kind: "verify", Reason: quote(status.Summary, sentenceSize), Step: "Run `loopllm verify`."})
	}
	// The findings of another tree may be gone.
	if last == nil || last.Tree != status.Tree {
		return nil
	}
	waivers, err := ws.Store.Waivers(ctx)
	waiting := slices.DeleteFunc(slices.Clone(last.Findings), func(each schema.Finding) bool { return each.Severity != schema.Review || waivers[each.ID] != nil })
	a.noteMore(len(waiting), "findings that wait")
	for _, each := range waiting[:min(len(waiting), shownOfAKind)] {
		a.add(schema.NextAction{
			Kind: "finding", ID: each.ID, Reason: quote(fmt.Sprintf("A %s finding in %s waits for review: %s", each.Rule, cmp.Or(each.Path, "the change"), each.Message), sentenceSize),
			Step: strings.TrimSpace(quote(each.Fix, sentenceSize) + " If it is meant to be so, the user must review it."),
		})
	}
	return err
}

// branch adds what this branch needs. pulls are those of the forge that have its name.
func (a *agenda) branch(here checkout, pulls []forge.Pull) {
	base := quote(here.Base, titleBytes)
	if len(here.Uncommitted) > 0 {
		a.add(schema.NextAction{
			Kind: "uncommitted", Reason: "There is uncommitted work in " + quote(plain.Some(here.Uncommitted), sentenceSize) + ".", Step: "Commit the work once it is verified.",
		})
	}
	// A squashed or rebased merge leaves the branch ahead for good.
	if at := slices.IndexFunc(pulls, func(pull forge.Pull) bool { return !pull.IsOpen() && pull.Head.SHA == here.head }); at >= 0 && here.Ahead > 0 {
		a.add(schema.NextAction{Kind: "branch_merged", Number: pulls[at].Number, Reason: fmt.Sprintf("This branch was merged as #%d.", pulls[at].Number), Step: "Start new work from " + base + "."})
		return
	}
	if len(here.Conflicts) > 0 {
		a.add(schema.NextAction{
			Kind: "branch_conflicts", Reason: fmt.Sprintf("This branch conflicts with %s in %s.", base, quote(plain.Some(here.Conflicts), sentenceSize)),
			Step: "Merge or rebase onto " + base + ", and resolve the conflicts.",
		})
	} else if here.Behind > 0 {
		a.add(schema.NextAction{Kind: "branch_behind", Reason: fmt.Sprintf("This branch is %s behind %s.", plain.Count(here.Behind, "commit"), base), Step: "Merge or rebase onto " + base + "."})
	}
	switch at := slices.IndexFunc(pulls, forge.Pull.IsOpen); {
	case here.Ahead == 0:
	case at < 0:
		a.add(schema.NextAction{
			Kind: "push", Reason: fmt.Sprintf("This branch is %s ahead of %s.", plain.Count(here.Ahead, "commit"), base),
			Step: "Run `loopllm review-pr`, then push. `loopllm draft-pr` writes a pull request for it.",
		})
	case pulls[at].Head.SHA != here.head:
		a.add(schema.NextAction{
			Kind: "push", Number: pulls[at].Number, Reason: fmt.Sprintf("This branch and its pull request #%d are at different commits.", pulls[at].Number),
			Step: "Run `loopllm review-pr` and push, or pull if the forge has the newer ones.",
		})
	}
}
