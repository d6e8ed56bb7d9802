package verify

import (
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/workspace"
)

const maxChangedListed = 100

// Status says whether the last verdict still describes the tree. It runs no check.
func Status(ctx context.Context, ws *workspace.Workspace) (schema.StatusReport, error) {
	report := schema.StatusReport{Status: schema.Unverified, Root: ws.Root, Changed: []string{}}
	policy, err := ReadPolicy(ctx, ws.Place)
	if err != nil {
		return report, err
	}
	tree, err := openTree(ws)
	if err != nil {
		return report, err
	}
	now, err := tree.snapshot(ctx)
	if err != nil {
		return report, err
	}
	report.Tree, report.Approved = now.Tree, policy.Approval != nil
	recent, err := ws.Store.RecentVerdicts(ctx, ws.Root, 1)
	if len(recent) == 0 {
		report.Summary = "This tree has no verdict yet."
		return report, err
	}

	waivers, err := ws.Store.Waivers(ctx)
	if err != nil {
		return report, err
	}
	last := recent[0]
	report.Verdict, report.VerdictAt, report.Stale = &last.Verdict, last.At, true
	switch {
	case last.Verdict.Tree != now.Tree:
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: the tree has changed.", last.Verdict.Status)
		// The old tree may be gone, as after a new clone. It is stale all the same.
		if changed, err := tree.objects.Diff(ctx, last.Verdict.Tree, now.Tree); err == nil {
			report.Changed = paths(changed[:min(len(changed), maxChangedListed)])
			report.Summary = fmt.Sprintf("The last verdict (%s) is stale: %s changed.", last.Verdict.Status, Some(paths(changed)))
		}
	case last.ChecksDigest != policy.digest():
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: other checks are in force now.", last.Verdict.Status)
	case slices.ContainsFunc(last.Verdict.Findings, func(each schema.Finding) bool { return each.Accepted == nil && waivers[each.ID] != nil }):
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: one of its findings has been accepted.", last.Verdict.Status)
	default:
		report.Status, report.Fresh, report.Stale = last.Verdict.Status, true, false
		report.Summary = "The last verdict still describes this tree."
	}
	return report, nil
}
