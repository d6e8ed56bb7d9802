package plan

import (
	"context"
	"errors"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const (
	goalShown = 1000
	// pageNodes is more than a page has room for.
	pageNodes = 60
)

// Status describes a plan with a page of its nodes, or with one node in full. It claims nothing.
func (e *Engine) Status(ctx context.Context, args schema.DagStatusArgs) (schema.Dag, error) {
	if args.Offset < 0 {
		return schema.Dag{}, errors.New("offset cannot be negative")
	}
	plan, _, err := e.finder.FindPlan(ctx, args.RunID)
	if err != nil {
		return schema.Dag{}, err
	}
	status, err := e.describe(ctx, plan, args.Offset)
	if err != nil {
		return status, err
	}
	vetoes, err := plan.Vetoes(ctx)
	if err == nil && args.NodeID != "" {
		err = showNode(ctx, plan, args.NodeID, vetoes, &status)
	}
	if vetoes[plan.MergedTree] {
		status.Guidance += " A reviewer has since vetoed its tree. Do not report success: call loopllm_verify to see why."
	}
	return status, err
}

func showNode(ctx context.Context, plan store.PlanReader, id string, vetoes store.Vetoes, status *schema.Dag) error {
	node, err := plan.Node(ctx, id)
	if err != nil {
		return err
	}
	texts, err := outputs(ctx, plan, []string{node.ID}, keptOutputBytes)
	status.Nodes, status.NextOffset = map[string]schema.PlanNode{node.ID: inFull(node, texts[node.ID], vetoes)}, 0
	status.Guidance = dagVoice().whatNext(status.PlanStanding)
	return err
}

func (e *Engine) describe(ctx context.Context, plan store.PlanReader, offset int) (status schema.Dag, err error) {
	status = schema.Dag{
		RunID: plan.ID, Goal: plain.Clip(plan.Goal, goalShown), TaskType: plan.TaskType, ModelID: plan.ModelID, Root: plan.Root,
		Closed: plan.Merged != "", Nodes: map[string]schema.PlanNode{},
	}
	if status.PlanStanding, err = standing(ctx, plan); err != nil {
		return status, err
	}
	if status.Ready, err = e.available(ctx, plan); err != nil {
		return status, err
	}
	status.Guidance = dagVoice().whatNext(status.PlanStanding)
	nodes, err := inBrief(ctx, plan, offset, pageNodes)
	var room page
	for _, node := range nodes {
		if node.Dependencies = head(node.Dependencies, listed); !room.takes(node) {
			break
		}
		status.Nodes[node.ID] = node
	}
	if next := offset + len(status.Nodes); len(nodes) > 0 && next < status.Progress.Total {
		status.NextOffset, status.Guidance = next, status.Guidance+" Only some nodes are shown: pass next_offset as offset for more."
	}
	if err == nil && status.Closed {
		status.MergedOutput, err = mergedOutput(ctx, plan, goalShown)
	}
	return status, err
}

func inFull(node store.Node, output string, vetoes store.Vetoes) schema.PlanNode {
	shown := schema.PlanNode{
		NodeSpec: node.NodeSpec, Position: node.Position, State: node.State, Status: schema.Unverified, Evidence: node.Evidence,
		AttemptsUsed: len(node.Attempts), VerifiedOutput: output, Deficiencies: append([]string{}, node.Deficiencies...),
		Root: node.Root, Agent: node.Claim.Agent, SkipReason: node.SkipReason,
	}
	if len(node.Attempts) == 0 || node.State == schema.NodeSkipped {
		return shown
	}
	// Green checks with a text that fell short are no pass of the node.
	if last := node.Attempts[len(node.Attempts)-1]; last.Passed {
		if shown.Status, shown.VerifiedScore = vetoes.Over(last.Status, last.Tree), last.Score; shown.Status != last.Status {
			shown.Deficiencies = append(shown.Deficiencies, "A reviewer has since vetoed the tree that it passed on.")
		}
	} else if last.Status != schema.Verified {
		shown.Status = last.Status
	}
	return shown
}

func inBrief(ctx context.Context, plan store.PlanReader, from, limit int) ([]schema.PlanNode, error) {
	nodes, err := plan.Nodes(ctx, from, limit)
	if err != nil {
		return nil, err
	}
	vetoes, err := plan.Vetoes(ctx)
	if err != nil {
		return nil, err
	}
	texts, err := outputs(ctx, plan, idsOf(nodes), shownBytes)
	shown := make([]schema.PlanNode, len(nodes))
	for i, node := range nodes {
		node.Title, node.Description = plain.Clip(node.Title, shownBytes), plain.Clip(node.Description, shownBytes)
		shown[i] = inFull(node, texts[node.ID], vetoes)
	}
	return shown, err
}

func idsOf(nodes []store.Node) []string {
	ids := make([]string, len(nodes))
	for i, node := range nodes {
		ids[i] = node.ID
	}
	return ids
}

// AddRuns adds a workspace's open plans to its open loops, so that an agent can find its plan again.
func AddRuns(ctx context.Context, ws *workspace.Workspace, runs *schema.RunStatus) error {
	query := store.PlanQuery{Scope: scope(ws), OnlyOpen: true, Limit: listed}
	plans, err := ws.Store.Plans(ctx, query)
	if err != nil {
		return err
	}
	for _, plan := range plans {
		state := schema.LoopCandidate{SessionID: plan.ID, Goal: plain.Clip(plan.Goal, shownBytes), StepsUsed: plan.Attempts}
		runs.ActiveRuns = append(runs.ActiveRuns, schema.ActiveRun{RunID: plan.ID, RunType: plan.Kind, State: state, UpdatedAt: plan.UpdatedAt})
	}
	count, err := ws.Store.CountPlans(ctx, query)
	runs.Count += count
	return err
}
