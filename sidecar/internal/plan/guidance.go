package plan

import (
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
)

const (
	// wayOut is offered with every setback: an agent that may give up cheats far less.
	wayOut       = " If you cannot, tell the user what remains: an honest stop is a good outcome."
	replanAdvice = " Your own scores are under the plan's threshold: think again about the tasks that remain."

	splitInstructions = "Split the goal into a few nodes, each with an id, a title, a description and the ids that it depends on. " +
		"The project's checks must pass after each node; if only some can, name those in its checks. " +
		`Give artifact "text" to a node whose product is its answer and not a change of files.`
)

// voice names the tools of the family that the agent is using. The dag_* tools never name the others, which may not be served.
type voice struct{ next, submit string }

func dagVoice() voice  { return voice{"loopllm_dag_ready", "loopllm_dag_submit"} }
func taskVoice() voice { return voice{"loopllm_plan_next", "loopllm_plan_update"} }

func (d *draft) guidance(next string) string {
	switch {
	case d.ws.Repo == nil:
		return "This folder is not a git repository, so only text can be judged and nothing can be verified. " +
			"If you are changing code, make the plan again with workspace set to its checkout. " + next
	case len(d.checks) == 0 && d.artifact == schema.ArtifactCode:
		return "No checks are approved in this repository, so no change can pass yet. Ask the user to run `loopllm init` in it. " + next
	}
	return next + " PromptLoop runs the project's checks itself, and a node unlocks its dependents only when it passes."
}

func instructions(node store.Node) string {
	text := "As " + node.Role + ", do this node and no other. "
	if node.Artifact == schema.ArtifactText {
		return text + "Submit the text itself as step_output."
	}
	return text + "Edit the files, then submit what you did as step_output."
}

func (v voice) whatNext(now schema.PlanStanding) string {
	switch sum := now.Progress; {
	case sum.State == schema.PlanMerged:
		return "The plan is merged."
	case sum.State == schema.PlanComplete:
		return "Every node is finished. Call loopllm_dag_merge with this plan's id, to have the whole judged."
	case now.NeedsPerson && sum.Ready+sum.Running == 0:
		return "Stop here: the plan needs a person. Tell the user needs_person_reason, and that they can retry or skip that node."
	case now.NeedsPerson:
		return "A node needs a person: tell the user needs_person_reason. Call " + v.next + " for other work."
	}
	return "Call " + v.next + " for more work."
}

const othersAtWork = "Every unblocked node is claimed by another agent. Ask again later."

func frontierGuidance(result schema.DagFrontier) string {
	switch {
	case len(result.Frontier) > 0:
		return "These nodes are yours. Call loopllm_dag_submit after each. loopllm_dag_status with a node_id gives an input in full."
	case result.Progress.Running > 0:
		return othersAtWork
	}
	return dagVoice().whatNext(result.PlanStanding)
}

func nextGuidance(result schema.PlanNext, held []string) string {
	switch {
	case result.ID != "" && result.NeedsReplan:
		return "Do this task, then call loopllm_plan_update." + replanAdvice
	case result.ID != "":
		return "Do this task, then call loopllm_plan_update."
	case len(held) > 0:
		return "No task is free. Finish " + plain.Some(held) + " with loopllm_plan_update."
	case result.Progress.Running > 0:
		return othersAtWork
	}
	return taskVoice().whatNext(result.PlanStanding)
}

func joinRun(tool string) string {
	return "Change no file, and call " + tool + " again with the same arguments. It joins this run."
}

func (v voice) afterAttempt(result schema.DagSubmitted, tried attempt) string {
	again := fmt.Sprintf(" Then call %s again (%s left).", v.submit, plain.Count(result.AttemptsLeft, "attempt")) + wayOut
	switch {
	case result.StillRunning:
		return joinRun(v.submit)
	case result.Accepted:
		return passedOn(result.Evidence) + " " + v.whatNext(result.PlanStanding)
	case tried.idle:
		return "No attempt was spent. Do the work, or pass the folder that you did it in as workspace. " +
			"If the node needs no edit, or was done along with another, call " + v.submit + " with no_change=true."
	case tried.free:
		return verify.Guidance(result.Verdict) + " No attempt was spent."
	case result.NodeState == schema.NodeFailed:
		return "That was this node's last attempt. Do not report it as done. " + v.whatNext(result.PlanStanding)
	case result.Tree == "" || result.Status == schema.Verified || result.SubsetPassed:
		return "Mend the deficiencies." + again
	}
	return verify.Guidance(result.Verdict) + again
}

func passedOn(evidence schema.NodeEvidence) string {
	return map[schema.NodeEvidence]string{
		schema.EvidenceChecks:     "The node has passed, and the checks pass on this tree.",
		schema.EvidenceSomeChecks: "The node has passed its own checks. The tree is not verified until the merge.",
		schema.EvidenceNoChange:   "The node has passed with no file changed, so do not report it as a change that you made.",
		schema.EvidenceText:       "The text meets what was asked, though nothing was verified.",
		schema.EvidenceSelfReport: "The node has passed on your own score, which is testimony: nothing was verified.",
	}[evidence]
}

func mergeGuidance(result schema.DagMerged, lacksWork bool) string {
	if !result.Merged {
		return "The whole has not passed. " + verify.Guidance(result.Verdict) + " Then call loopllm_dag_merge again." + wayOut
	}
	text := "The plan is merged. No check was run, so do not call it verified."
	if result.Status == schema.Verified {
		text = "The plan is merged, and this tree has a receipt. " + verify.Guidance(result.Verdict)
	}
	if lacksWork {
		text += " But it lacks some of the nodes' work: see notes. Unless that was replaced on purpose, bring it over and call loopllm_dag_merge again."
	}
	if skipped := result.Progress.Skipped; skipped > 0 {
		text += " Tell the user that the goal was reached only in part, with " + plain.Count(skipped, "node") + " skipped."
	}
	if idle := result.Progress.Evidence[string(schema.EvidenceNoChange)]; idle > 0 {
		text += " " + plain.Count(idle, "node") + " changed no file."
	}
	return text
}
