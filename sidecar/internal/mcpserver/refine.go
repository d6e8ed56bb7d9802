package mcpserver

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/refine"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func refineTools() []tool {
	return []tool{
		define("refine", writes, "Have the user's model write a text, judge it, and retry with what it lacked. Returns the best draft, "+
			"or instructions for you if no model is at hand. Runs no check.", refineText),
		define("run_pipeline", writes, "Like refine, for a larger text: ask the user what is open, split the goal, write each part, then the whole.", runPipeline),
		define("plan_tasks", writes, "Split a goal into ordered tasks with their dependencies.", planTasks),
		define("verify_output", reads, "Score a text against its prompt and criteria. It runs no check and verifies nothing: code needs the project's checks.", verifyOutput),
		define("list_tasks", reads, "List the tasks of refinements and pipelines, newest first.", listTasks).asArray(),
		define("show_task", reads, "Show one task, with its best output so far.", showTask),
	}
}

// work is the part of a tool that uses models. It may outlive the request that prepared it.
type work[Out any] func(context.Context) (Out, error)

// withModels prepares a tool's work once, and sees it through however many rounds the call takes.
func withModels[Out any](ctx context.Context, c *call, args any, chosen schema.ChosenModel, prepare func(refine.Job) (work[Out], error)) (out Out, _ error) {
	request, done := c.verifyRequest(ctx, "")
	defer done()
	if request.Progress != nil {
		request.Progress(verify.Progress{Doing: "waiting for the model"})
	}
	key := c.relayKey(args)
	r := c.waitingRelay(key)
	if r == nil {
		r = c.newRelay()
		models, err := refine.ForAgent(c.Finder, c.Critic.Current(), chosen, c.lentModel(request.Critic, r))
		if err != nil {
			return out, err
		}
		run, err := prepare(refine.Job{Finder: c.Finder, Models: models, Progress: request.Progress})
		if err != nil {
			return out, err
		} else if !models.UsesHost() || c.request.ProtocolVersion() < statelessRevision {
			return run(ctx)
		}
		r.start(ctx, func(ctx context.Context) (any, error) { return run(ctx) })
	}
	result, err := c.follow(ctx, key, r)
	out, _ = result.(Out)
	return out, err
}

// lentModel is the host's model, if the critic has found that it lends one.
func (c *call) lentModel(critic verify.Critic, r *relay) refine.Host {
	switch settings, model := critic.Provider(); {
	case settings.Provider != llm.ProviderAgent || model == nil:
		return refine.Host{}
	case c.request.ProtocolVersion() < statelessRevision:
		return refine.Host{Writer: model, Critic: model}
	}
	// No draft is written that the critic could not read.
	return refine.Host{Writer: relayedModel{r, 1}, Critic: relayedModel{r, 0}}
}

func refineText(ctx context.Context, c *call, args schema.RefineArgs) (schema.Refined, error) {
	return withModels(ctx, c, args, args.ChosenModel, func(job refine.Job) (_ work[schema.Refined], err error) {
		job.Workspace, err = c.workspace(ctx, args.Workspace)
		return func(ctx context.Context) (schema.Refined, error) { return refine.Refine(ctx, job, args) }, err
	})
}

func runPipeline(ctx context.Context, c *call, args schema.PipelineArgs) (schema.Refined, error) {
	return withModels(ctx, c, args, args.ChosenModel, func(job refine.Job) (_ work[schema.Refined], err error) {
		if job.Workspace, err = c.workspace(ctx, args.Workspace); err == nil && job.Models.AtHand() && !job.Models.IsDryRun() && !args.SkipElicitation {
			var spec schema.TaskSpec
			spec, err = c.clarify(ctx, job.Workspace, args.Prompt)
			job.Clarify = func() (schema.TaskSpec, error) { return spec, nil }
		}
		return func(ctx context.Context) (schema.Refined, error) { return refine.Pipeline(ctx, job, args) }, err
	})
}

// clarify asks in the host's form, if it has one.
func (c *call) clarify(ctx context.Context, ws *workspace.Workspace, text string) (schema.TaskSpec, error) {
	session, err := elicitationStart(ctx, c, schema.ElicitationStartArgs{Prompt: text, InWorkspace: schema.InWorkspace{Workspace: ws.Root}})
	if err != nil {
		return schema.TaskSpec{}, err
	}
	return prompt.Finish(ctx, ws.Store, session.SessionID)
}

func planTasks(ctx context.Context, c *call, args schema.PlanTasksArgs) (schema.TasksPlanned, error) {
	return withModels(ctx, c, args, args.ChosenModel, func(job refine.Job) (_ work[schema.TasksPlanned], err error) {
		job.Workspace, err = c.workspace(ctx, args.Workspace)
		return func(ctx context.Context) (schema.TasksPlanned, error) { return refine.Plan(ctx, job, args) }, err
	})
}

func verifyOutput(ctx context.Context, c *call, args schema.VerifyOutputArgs) (schema.OutputJudged, error) {
	return withModels(ctx, c, args, args.ChosenModel, func(job refine.Job) (work[schema.OutputJudged], error) {
		return func(ctx context.Context) (schema.OutputJudged, error) {
			return refine.JudgeOutput(ctx, job.Models, args)
		}, nil
	})
}

func listTasks(ctx context.Context, c *call, args schema.ListTasksArgs) (schema.TasksListed, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.TasksListed, error) {
		tasks, err := refine.List(ctx, c.Finder, ws, args)
		return schema.TasksListed{Result: tasks}, err
	})
}

func showTask(ctx context.Context, c *call, args schema.ShowTaskArgs) (schema.PipelineTask, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.PipelineTask, error) {
		return refine.Show(ctx, c.Finder, ws, args.TaskID)
	})
}
