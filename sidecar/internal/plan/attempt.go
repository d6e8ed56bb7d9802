package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
)

const (
	keptOutputBytes  = 64 << 10
	keptDeficiencies = 5
	// rememberedSetbacks is how many failed attempts an episode is written from.
	rememberedSetbacks = 50
)

// attempt is a judged submission.
type attempt struct {
	output   string
	result   schema.StepResult
	evidence schema.NodeEvidence
	// free means that nothing was learned of the work, so no attempt is spent.
	free, stillRunning, idle bool
	// reached is the tree that passed, if the checks ran.
	reached *store.Moment
	// episode is set if this attempt is the node's last.
	episode *store.IndexedEpisode
}

func (e *Engine) judge(ctx context.Context, plan store.PlanReader, node store.Node, at site, given submission, request verify.Request) (attempt, error) {
	settings, extra, err := asLoop(at.Workspace, plan.Plan, node.NodeSpec)
	if err != nil {
		return attempt{}, err
	}
	step := schema.LoopStepArgs{StepOutput: given.StepOutput}
	if at.Repo == nil {
		step.Score = given.selfScore
	} else {
		settings.Start, request.Only, request.Earlier = &at.tree.Last, node.Checks, workIn(at.tree)
	}
	began := time.Now()
	result, err := loop.Judge(ctx, e.finder, settings, step, request)
	if err != nil {
		return attempt{}, err
	}
	tried := attempt{output: memory.Keep(given.StepOutput, keptOutputBytes), result: result}
	tried.fault(evaluate.Spec{MinWords: extra.MinWords, MaxWords: extra.MaxWords}.Evaluate(given.StepOutput).Deficiencies...)
	if result.Passed && claim.Read(given.StepOutput).GaveUp {
		tried.fault("The text says that the task was not done.")
	} else if !result.Passed && len(result.Deficiencies) == 0 {
		tried.fault(fmt.Sprintf("The score %.2f is under %v.", result.Score, passingScore))
	}
	tried.weigh(node, at, given)
	if tried.result.Passed && result.Tree != "" {
		tried.reached = &store.Moment{Tree: result.Tree, At: began}
		if tried.reached.Head, err = at.Repo.Head(ctx); err != nil {
			return tried, err
		}
	}
	if tried.free || !tried.result.Passed && attemptsLeft(node) > 1 {
		return tried, nil
	}
	return tried, tried.remember(ctx, plan, node, at, settings)
}

func (a *attempt) fault(problems ...string) {
	for _, problem := range problems {
		if a.result.Passed = false; !slices.Contains(a.result.Deficiencies, problem) {
			a.result.Deficiencies = append(a.result.Deficiencies, problem)
		}
	}
}

// weigh names the evidence of a pass. Green checks on an unchanged tree say nothing of this node's work.
func (a *attempt) weigh(node store.Node, at site, given submission) {
	verdict := &a.result.Verdict
	switch {
	case !a.result.Passed:
		a.free = verdict.Tree != "" && len(verdict.Checks) == 0 // none is approved
	case verdict.Tree == "" && strings.TrimSpace(given.StepOutput) == "":
		a.evidence = schema.EvidenceSelfReport
	case verdict.Tree == "":
		a.evidence = schema.EvidenceText
	case verdict.Tree == at.tree.Last.Tree || verdict.EmptyChange:
		verdict.Status, verdict.Score = schema.Unverified, min(verdict.Score, passingScore)
		verdict.Summary += " But no file has changed for this node."
		if a.idle = !given.NoChange && node.Artifact == schema.ArtifactCode && strings.EqualFold(node.Role, implementer); a.idle {
			a.free = true
			a.fault("No file has changed since the plan began or a node last passed here, so the checks show no work.")
		} else {
			a.evidence = schema.EvidenceNoChange
		}
	case verdict.SubsetPassed:
		a.evidence = schema.EvidenceSomeChecks
	default:
		a.evidence = schema.EvidenceChecks
	}
}

// remember writes the node's episode now, because that runs git, which has no place in a transaction.
func (a *attempt) remember(ctx context.Context, plan store.PlanReader, node store.Node, at site, ended store.Loop) error {
	steps, err := plan.Setbacks(ctx, node.ID, rememberedSetbacks)
	if !strings.HasPrefix(ended.Goal, strings.TrimSuffix(node.Title, "…")) {
		ended.Goal = node.Title + ": " + ended.Goal
	}
	ended.Steps = append(ended.Steps, node.Attempts...)
	ended.Steps = append(ended.Steps, loop.Mark(a.output, a.result))
	ended.End, ended.StopReason = &store.LoopEnd{Status: a.result.Status, Converged: a.result.Passed}, schema.StopBudget
	if a.result.Passed {
		ended.StopReason = schema.StopGoal
	}
	a.episode = new(loop.Episode(ctx, at.Workspace, "plan_node", ended, append(steps, store.Step{Output: a.output, Result: a.result})))
	return err
}

const keptClaimBytes = 4 << 10

func (a attempt) record(ctx context.Context, plan *store.PlanWriter, node *store.Node, at site) error {
	if a.free {
		return nil
	}
	plan.Attempts++
	if err := plan.Edit(ctx, node, func() { a.mark(node, at) }); err != nil {
		return err
	}
	if a.episode != nil {
		if err := plan.AddEpisode(ctx, *a.episode); err != nil {
			return err
		}
	}
	if !a.result.Passed {
		return plan.AddSetback(ctx, node.ID, store.Step{Output: memory.Keep(a.output, keptClaimBytes), Result: a.result})
	}
	if a.reached != nil {
		plan.Trees[at.Root] = advanced(at.tree, *a.reached, a.result.SubsetPassed)
	}
	if err := plan.SaveOutput(ctx, node.ID, a.output); err != nil {
		return err
	}
	return unlock(ctx, plan, *node)
}

func (a attempt) mark(node *store.Node, at site) {
	node.Attempts, node.Root, node.Deficiencies = append(node.Attempts, loop.Mark(a.output, a.result)), at.Root, nil
	for _, deficiency := range head(a.result.Deficiencies, keptDeficiencies) {
		node.Deficiencies = append(node.Deficiencies, memory.Keep(deficiency, shownBytes))
	}
	if a.result.Passed {
		node.State, node.Evidence = schema.NodeVerified, a.evidence
	} else if attemptsLeft(*node) == 0 {
		node.State = schema.NodeFailed
	}
}
