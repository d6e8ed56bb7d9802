package verify

import (
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/workspace"
)

const maxChangedListed = 100

// Status says whether the last verdict still describes the tree. It runs no check.
func Status(ctx context.Context, ws *workspace.Workspace) (schema.StatusReport, error) {
	if err := ws.NeedRepo(); err != nil {
		return schema.StatusReport{}, err
	}
	now, err := Tree(ctx, ws)
	if err != nil {
		return schema.StatusReport{}, err
	}
	return StatusAt(ctx, ws, now)
}

// StatusAt is Status for a caller that has just taken a snapshot.
func StatusAt(ctx context.Context, ws *workspace.Workspace, now string) (schema.StatusReport, error) {
	policy, err := ReadPolicy(ctx, ws.Place)
	if err != nil {
		return schema.StatusReport{}, err
	}
	tree, err := openTree(ws)
	if err != nil {
		return schema.StatusReport{}, err
	}
	report, err := StatusOn(ctx, ws, policy, now)
	if last := report.Verdict; last != nil && last.Tree != now {
		// The old tree may be gone, as after a new clone. It is stale all the same.
		if changed, err := tree.objects.Diff(ctx, last.Tree, now); err == nil {
			report.Changed = paths(changed[:min(len(changed), maxChangedListed)])
			report.Summary = fmt.Sprintf("The last verdict (%s) is stale: %s changed.", last.Status, plain.Some(paths(changed)))
		}
	}
	return report, err
}

// StatusOn is Status for a caller that knows the policy and the tree. It reads only the store.
func StatusOn(ctx context.Context, ws *workspace.Workspace, policy Policy, tree string) (report schema.StatusReport, err error) {
	report = schema.StatusReport{Status: schema.Unverified, Root: ws.Root, Tree: tree, Approved: policy.Approval != nil, Changed: []string{}}
	if report.Running, err = running(ctx, ws); err != nil {
		return report, err
	}
	if report.Review, err = StandingReview(ctx, ws, tree); err != nil {
		return report, err
	}
	recent, err := ws.Store.RecentVerdicts(ctx, ws.Root, 1)
	if len(recent) == 0 {
		report.Summary = "This tree has no verdict yet."
		return report, err
	}
	waivers, err := ws.Store.Waivers(ctx)
	if err != nil {
		return report, err
	}
	// Another worktree may have had this tree vetoed.
	veto, err := ws.Store.Veto(ctx, tree)
	if err != nil {
		return report, err
	}
	last := recent[0]
	report.Verdict, report.VerdictAt, report.Stale = &last.Verdict, last.At, true
	switch {
	case last.Verdict.Tree != tree:
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: the tree has changed.", last.Verdict.Status)
	case report.Review != nil && IsOpenVeto(*report.Review) &&
		!slices.ContainsFunc(last.Verdict.Findings, func(each schema.Finding) bool { return each.ID == report.Review.VetoID }):
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: a reviewer has vetoed this tree.", last.Verdict.Status)
	case veto != nil && !slices.ContainsFunc(last.Verdict.Findings, func(each schema.Finding) bool { return each.ID == criticVeto(tree, "").ID }):
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: the critic has vetoed this tree.", last.Verdict.Status)
	case last.ChecksDigest != policy.digest():
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: other checks are in force now.", last.Verdict.Status)
	case slices.ContainsFunc(last.Verdict.Findings, func(each schema.Finding) bool { return each.Accepted == nil && waivers[each.ID] != nil }):
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: one of its findings has been accepted.", last.Verdict.Status)
	case last.Narrowed:
		report.Summary = fmt.Sprintf("The last verdict (%s) judged only the change since %.10s, and not the branch's earlier work.", last.Verdict.Status, last.Verdict.Base)
	default:
		report.Status, report.Fresh, report.Stale = last.Verdict.Status, true, false
		report.Summary = "The last verdict still describes this tree."
	}
	return report, nil
}
