package mcpserver

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/workspace"
)

func planTools() []tool {
	return []tool{
		define("dag_compile", writes, "Plan a goal of several parts as nodes. Each must pass the checks to unlock its dependents.", dagCompile).byDefault(),
		define("dag_ready", writes, "Claim a plan's unblocked nodes. Safe to repeat.", dagReady).byDefault(),
		define("dag_submit", writes, "Have a node's work checked. If still_running, call again.", dagSubmit).byDefault(),
		define("dag_status", reads, "Show a plan, or one node in full.", dagStatus).byDefault(),
		define("dag_merge", writes, "Verify a finished plan's tree as a whole, and close it.", dagMerge).byDefault(),
		define("plan_register", writes, "Store a list of tasks as a plan. Its plan_id is also a run_id.", planRegister),
		define("plan_next", writes, "Claim a plan's first free task. Each call gives another.", planNext),
		define("plan_update", writes, "Record your scores of a task, and have it judged. In a repository it is done only when the checks pass. "+
			"If still_running is true, call again.", planUpdate),
		define("plan_list", reads, "List the repository's plans.", planList),
		define("plan_delete", writes, "Delete a plan. It cannot be undone.", planDelete).destructive(),
	}
}

func dagCompile(ctx context.Context, c *call, args schema.DagCompileArgs) (schema.DagCompiled, error) {
	ws, err := c.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.DagCompiled{}, err
	}
	c.consulted(ctx, ws)
	// The host's own model is not borrowed: the agent knows the repository, and a sample does not.
	_, model := c.Critic.Current().Provider()
	return c.plans.Compile(ctx, ws, args, plan.Splitter{Model: model, Limit: c.Wait})
}

func dagReady(ctx context.Context, c *call, args schema.DagReadyArgs) (schema.DagFrontier, error) {
	c.consultedOnPlan(ctx, args.RunID)
	return c.plans.Ready(ctx, args)
}

func dagSubmit(ctx context.Context, c *call, args schema.DagSubmitArgs) (schema.DagSubmitted, error) {
	return inWorkspace(ctx, c, schema.InWorkspace{Workspace: args.Workspace}, func(ws *workspace.Workspace) (schema.DagSubmitted, error) {
		c.consultedOnPlan(ctx, args.RunID)
		request, done := c.verifyRequest(ctx, nodeWaiter(args.RunID, args.NodeID))
		defer done()
		result, err := c.plans.Submit(ctx, ws, args, request)
		if err == nil {
			c.consultedAt(ctx, args.RunID, result.Root)
		}
		return fitAttempt(result), err
	})
}

func nodeWaiter(planID, nodeID string) string { return "plan " + planID + " " + nodeID }

func fitAttempt(result schema.DagSubmitted) schema.DagSubmitted {
	return fit(result, func(result *schema.DagSubmitted, room room) {
		room.verdict(&result.Verdict)
		result.Deficiencies, result.ReadyNext = room.sentences(result.Deficiencies), head(result.ReadyNext, room.others)
		result.NeedsPersonReason = plain.Clip(result.NeedsPersonReason, 2*room.textBytes)
	})
}

func dagStatus(ctx context.Context, c *call, args schema.DagStatusArgs) (schema.Dag, error) {
	return c.plans.Status(ctx, args)
}

func dagMerge(ctx context.Context, c *call, args schema.DagMergeArgs) (schema.DagMerged, error) {
	return inWorkspace(ctx, c, schema.InWorkspace{Workspace: args.Workspace}, func(ws *workspace.Workspace) (schema.DagMerged, error) {
		c.consultedOnPlan(ctx, args.RunID)
		request, done := c.verifyRequest(ctx, "merge "+args.RunID)
		defer done()
		result, err := c.plans.Merge(ctx, ws, args, request)
		if result.Tree == "" { // the text is the product
			return result, err
		}
		return fit(result, func(result *schema.DagMerged, room room) {
			room.verdict(&result.Verdict)
			result.MergedOutput = plain.Clip(result.MergedOutput, 2*room.messageBytes)
		}), err
	})
}

func planRegister(ctx context.Context, c *call, args schema.PlanRegisterArgs) (schema.Plan, error) {
	ws, err := c.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.Plan{}, err
	}
	c.consulted(ctx, ws)
	return c.plans.Register(ctx, ws, args)
}

func planNext(ctx context.Context, c *call, args schema.PlanNextArgs) (schema.PlanNext, error) {
	c.consultedOnPlan(ctx, args.PlanID)
	return c.plans.Next(ctx, args)
}

func planUpdate(ctx context.Context, c *call, args schema.PlanUpdateArgs) (schema.PlanUpdated, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.PlanUpdated, error) {
		c.consultedOnPlan(ctx, args.PlanID)
		request, done := c.verifyRequest(ctx, nodeWaiter(args.PlanID, args.TaskID))
		defer done()
		result, err := c.plans.Update(ctx, ws, args, request)
		if result.Attempt != nil {
			c.consultedAt(ctx, args.PlanID, result.Attempt.Root)
			result.Attempt = new(fitAttempt(*result.Attempt))
		}
		return result, err
	})
}

func planList(ctx context.Context, c *call, args schema.PlanListArgs) (schema.PlanList, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.PlanList, error) { return c.plans.List(ctx, ws, args) })
}

func planDelete(ctx context.Context, c *call, args schema.PlanDeleteArgs) (schema.PlanDeleted, error) {
	return c.plans.Delete(ctx, args.PlanID)
}

// consultedOnPlan is consulted for a call that names only its plan.
func (c *call) consultedOnPlan(ctx context.Context, id string) {
	if !c.isNews(id) {
		return
	}
	if found, db, err := c.Finder.FindPlan(ctx, id); err == nil {
		_ = db.Consult(ctx, found.Root, c.host(), c.request.Params.Name)
	}
}

// consultedAt adds the worktree that a node was judged in.
func (c *call) consultedAt(ctx context.Context, id, root string) {
	if found, db, err := c.Finder.FindPlan(ctx, id); err == nil && found.Root != root {
		_ = db.Consult(ctx, root, c.host(), c.request.Params.Name)
	}
}
