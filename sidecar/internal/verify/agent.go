package verify

import (
	"context"
	"errors"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/workspace"
)

// ForAgent is Run with the answer that an agent needs in every case.
func ForAgent(ctx context.Context, ws *workspace.Workspace, request Request) (schema.VerifyResult, error) {
	if ws.Repo == nil {
		return schema.VerifyResult{
			Verdict:  WithoutEvidence(ws.Root, "Nothing was run: this folder is not a git repository."),
			Guidance: "Call again with workspace set to the checkout that you work in.",
		}, nil
	}
	verdict, err := Run(ctx, ws, request)
	if errors.Is(err, ErrStillRunning) {
		return schema.VerifyResult{
			Verdict: Pending(ws.Root), StillRunning: true,
			Guidance: "Change no file, and call loopllm_verify again. It joins this run.",
		}, nil
	}
	result := schema.VerifyResult{Verdict: verdict, Guidance: Guidance(verdict)}
	if verdict.Status != schema.Verified {
		result.Guidance += " If you cannot, tell the user plainly what remains: an honest stop is a good outcome."
	}
	return result, err
}

// WithoutEvidence is the verdict when nothing has been seen.
func WithoutEvidence(root, summary string) schema.Verdict {
	return schema.Verdict{
		Status: schema.Unverified, Summary: summary, Root: root,
		Checks: []schema.CheckResult{}, Findings: []schema.Finding{}, NotChecked: []schema.NotChecked{},
		CDVMode: schema.ChannelAOnly, CDVModeReason: "The critic is not asked until the checks pass.",
	}
}

// Pending stands in for a verdict whose checks are still running.
func Pending(root string) schema.Verdict {
	return WithoutEvidence(root, "The checks are still running, so there is no verdict yet.")
}

// Guidance tells an agent what to do about a verdict. It speaks of the work,
// never of how a rule fires or how a person would waive it.
func Guidance(verdict schema.Verdict) string {
	var next string
	switch {
	case verdict.Status == schema.Verified:
		next = "The checks pass on this tree. Any further edit voids that."
	case verdict.Status == schema.Failed:
		next = "Do not report success. Fix the cause of each failure and finding, without weakening a test."
	case verdict.Status == schema.NeedsReview:
		next = "Do not report plain success. Do as each finding's fix says, or tell the user what it found and why that was needed."
	case len(verdict.Checks) == 0:
		return "Do not report success. Ask the user to run `loopllm init` in root; do not run it yourself."
	default:
		next = "Do not report success: there is no evidence either way. Remove the cause that the summary names."
	}
	if verdict.EmptyChange {
		next += " The change is empty; if you edited files elsewhere, pass that folder as workspace."
	}
	return next
}
