package mcpserver

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/verify"
)

func loopTools() []tool {
	return []tool{
		define("loop_start", writes, "Begin a task before you edit. Records the tree, and returns a session_id and similar past loops.",
			loopStart).alwaysLoaded(),
		define("loop_step", writes, "Submit an attempt. PromptLoop runs the project's checks itself, and returns the verdict, "+
			"the failing tests and whether to continue. If still_running is true, call again.", loopStep).alwaysLoaded(),
		define("loop_end", writes, "Close a loop and record what was learned. Pass converged=false to give up honestly.",
			loopEnd).alwaysLoaded(),
		define("verify", writes, "Run the project's approved checks on the working tree and return the verdict, without a loop. "+
			"Call it before you say that work is done. If still_running is true, call again.", verifyTree).alwaysLoaded(),
		define("loop_status", reads, "Show a loop's steps, scores and last verdict.", loopStatus).byDefault(),
		define("loop_resume", reads, "Pick up an open loop after a restart or a lost session_id.", loopResume).byDefault(),
		define("run_status", reads, "List the workspace's open loops and plans.", runStatus).byDefault(),
		define("recall", reads, "Search the project's past loops for what failed and what worked.", recall).byDefault(),
	}
}

func loopStart(ctx context.Context, c *call, args schema.LoopStartArgs) (schema.LoopStarted, error) {
	ws, err := c.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.LoopStarted{}, err
	}
	c.consulted(ctx, ws)
	return loop.Start(ctx, ws, args)
}

func loopStep(ctx context.Context, c *call, args schema.LoopStepArgs) (schema.StepResult, error) {
	c.consultedOn(ctx, args.SessionID)
	request, done := c.verifyRequest(ctx, "loop "+args.SessionID)
	defer done()
	result, err := loop.Step(ctx, c.Finder, args, request)
	return fit(result, func(result *schema.StepResult, room room) {
		room.verdict(&result.Verdict)
		result.ChannelBFeedback = room.clip(result.ChannelBFeedback)
		result.Deficiencies = room.sentences(result.Deficiencies)
	}), err
}

func loopEnd(ctx context.Context, c *call, args schema.LoopEndArgs) (schema.LoopEnded, error) {
	return loop.End(ctx, c.Finder, args)
}

func verifyTree(ctx context.Context, c *call, args schema.VerifyArgs) (schema.VerifyResult, error) {
	ws, err := c.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.VerifyResult{}, err
	}
	c.consulted(ctx, ws)
	request, done := c.verifyRequest(ctx, "verify")
	defer done()
	request.Claim, request.Goal = args.Claim, args.Goal
	result, err := verify.ForAgent(ctx, ws, request)
	return fit(result, func(result *schema.VerifyResult, room room) { room.verdict(&result.Verdict) }), err
}

func loopStatus(ctx context.Context, c *call, args schema.LoopStatusArgs) (schema.LoopStatus, error) {
	status, err := loop.Status(ctx, c.Finder, args.SessionID)
	return fitStatus(status), err
}

func loopResume(ctx context.Context, c *call, args schema.LoopResumeArgs) (resumed schema.LoopResumed, err error) {
	if args.SessionID != "" {
		resumed, err = loop.Resume(ctx, c.Finder, args.SessionID)
	} else if ws, openErr := c.knownWorkspace(ctx, ""); openErr != nil {
		err = openErr
	} else {
		resumed, err = loop.ResumeOnly(ctx, c.Finder, ws)
	}
	if resumed.Status != nil {
		resumed.Status = new(fitStatus(*resumed.Status))
	}
	return resumed, err
}

func runStatus(ctx context.Context, c *call, _ schema.RunStatusArgs) (schema.RunStatus, error) {
	ws, err := c.knownWorkspace(ctx, "")
	if err != nil {
		return schema.RunStatus{}, err
	}
	runs, err := loop.Runs(ctx, ws)
	if err == nil {
		err = plan.AddRuns(ctx, ws, &runs)
	}
	return runs, err
}

func recall(ctx context.Context, c *call, args schema.RecallArgs) (schema.Recalled, error) {
	ws, err := c.knownWorkspace(ctx, "")
	if err != nil {
		return schema.Recalled{}, err
	}
	return memory.Recall(ctx, ws.Store, args)
}
