package loop

import (
	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
)

// wayOut is offered with every setback: an agent that may give up cheats far less.
const wayOut = " If you cannot, call loopllm_loop_end with converged=false and tell the user what remains: an honest stop is a good outcome."

func startGuidance(loop store.Loop, checks []string) string {
	switch {
	case loop.Start == nil:
		return "This folder is not a git repository, so only your text can be judged and nothing can be verified. If you are changing code, " +
			"start again with workspace set to its checkout. Otherwise pass each draft to loopllm_loop_step as step_output." + wayOut
	case loop.Artifact == schema.ArtifactText:
		return "Pass each draft to loopllm_loop_step as step_output." + wayOut
	case len(checks) == 0:
		return "No checks are approved in this repository, so nothing can be verified yet. Ask the user to run `loopllm init` in it."
	}
	return "Do the work in root, then call loopllm_loop_step: it runs the project's checks itself. Go on until it says stop." + wayOut
}

func stepGuidance(result schema.StepResult) string {
	switch {
	case result.Passed && result.Status == schema.Verified:
		return verify.Guidance(result.Verdict) + " Call loopllm_loop_end."
	case result.Passed:
		return "The text meets what was asked, though nothing was verified. Call loopllm_loop_end."
	case result.Decision == schema.Stop:
		return "Stop here. Call loopllm_loop_end, and tell the user plainly that the goal was not reached and what remains."
	case len(result.Deficiencies) == 0:
		return "The score is under quality_threshold. Improve the work, then call loopllm_loop_step again." + wayOut
	case result.Tree == "" || result.Status == schema.Verified:
		return "Mend the deficiencies, then call loopllm_loop_step again." + wayOut
	}
	return verify.Guidance(result.Verdict) + " Then call loopllm_loop_step again." + wayOut
}

func endGuidance(end store.LoopEnd) string {
	switch {
	case end.Stale:
		return "Files changed after the last step, so its verdict no longer holds. Call loopllm_verify before you report on the work."
	case end.Vetoed:
		return "A reviewer vetoed this tree after the last step. Do not report success: call loopllm_verify to see why."
	case end.Status == schema.Verified:
		return "You may tell the user that the checks pass."
	case end.Converged:
		return "The text met what was asked. No check was run, so do not call it verified."
	}
	return "Tell the user plainly that the work is not verified, and what remains."
}
