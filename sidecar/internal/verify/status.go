package verify

import (
	"context"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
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
	last, err := ws.Store.LastVerdict(ctx, ws.Root)
	if last == nil {
		report.Summary = "This tree has no verdict yet."
		return report, err
	}

	report.Verdict, report.VerdictAt, report.Stale = &last.Verdict, last.At, true
	switch {
	case last.Verdict.Tree != now.Tree:
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: the tree has changed.", last.Verdict.Status)
		// The old tree may be gone, as after a new clone. It is stale all the same.
		if changed, err := tree.objects.Diff(ctx, last.Verdict.Tree, now.Tree); err == nil {
			report.Changed = paths(changed[:min(len(changed), maxChangedListed)])
			report.Summary = fmt.Sprintf("The last verdict (%s) is stale: %s changed.", last.Verdict.Status, Some(paths(changed)))
		}
	case last.ChecksDigest != config.Digest(policy.Checks):
		report.Summary = fmt.Sprintf("The last verdict (%s) is stale: other checks are in force now.", last.Verdict.Status)
	default:
		report.Status, report.Fresh, report.Stale = last.Verdict.Status, true, false
		report.Summary = "The last verdict still describes this tree."
	}
	return report, nil
}
