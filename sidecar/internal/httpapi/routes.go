package httpapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/refine"
)

func routes() []route {
	return []route{
		get("/health", "Say that the server is up.", (*server).health).open(),
		openAPIRoute().open(),
		post("/score", "Score a prompt and a model's output.", (*server).score).open(),
		post("/rewrite", "Score an output, and word the prompt for a retry.", (*server).rewrite).open(),
		post("/intercept", "Score, log and route a prompt.", (*server).intercept),
		post("/loop/start", "Begin a task. Call it before the first edit.", (*server).loopStart),
		post("/loop/step", "Have an attempt judged. If still_running is true, call again.", (*server).loopStep),
		post("/loop/end", "Close a loop and record what was learned.", (*server).loopEnd),
		get("/plan", "List the repository's plans.", (*server).planList, inQuery("offset", "integer"), inQuery("workspace", "string")),
		get("/plan/{plan_id}", "Show a plan with all its tasks.", (*server).planGet, inPath("plan_id")),
		post("/plan/register", "Store a list of tasks as a plan.", (*server).planRegister),
		post("/plan/next", "Claim a plan's first free task.", (*server).planNext),
		post("/plan/update", "Record a task's scores, and have it judged. If still_running is true, call again.", (*server).planUpdate),
	}
}

func (*server) health(*http.Request) (schema.ServerHealth, error) {
	return schema.ServerHealth{Status: "ok", Service: "loopllm", Version: schema.Version}, nil
}

func (*server) score(ctx context.Context, args schema.ScoreArgs) (schema.Scored, error) {
	return refine.Score(ctx, args)
}

func (*server) rewrite(ctx context.Context, args schema.RewriteArgs) (schema.Rewritten, error) {
	return refine.Rewrite(ctx, args)
}

func (s *server) intercept(ctx context.Context, args schema.InterceptArgs) (schema.Intercepted, error) {
	ws, err := s.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.Intercepted{}, err
	}
	return prompt.Intercept(ctx, ws, args, func(tool string) bool { return tool == "loopllm_loop_start" })
}

func (s *server) loopStart(ctx context.Context, args schema.LoopStartArgs) (schema.LoopStarted, error) {
	ws, err := s.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.LoopStarted{}, err
	}
	return loop.Start(ctx, ws, args)
}

func (s *server) loopStep(ctx context.Context, args schema.LoopStepArgs) (schema.StepResult, error) {
	return loop.Step(ctx, s.Finder, args, s.verifyRequest("loop %s", args.SessionID))
}

func (s *server) loopEnd(ctx context.Context, args schema.LoopEndArgs) (schema.LoopEnded, error) {
	return loop.End(ctx, s.Finder, args)
}

func (s *server) planList(r *http.Request) (schema.PlanList, error) {
	offset, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("offset"), "0"))
	if err != nil {
		return schema.PlanList{}, errors.New("offset must be a whole number")
	}
	ws, err := s.workspace(r.Context(), r.URL.Query().Get("workspace"))
	if err != nil {
		return schema.PlanList{}, err
	}
	return s.plans.List(r.Context(), ws, schema.PlanListArgs{Offset: offset})
}

func (s *server) planGet(r *http.Request) (schema.Plan, error) {
	return s.plans.Get(r.Context(), r.PathValue("plan_id"))
}

func (s *server) planRegister(ctx context.Context, args schema.PlanRegisterArgs) (schema.Plan, error) {
	ws, err := s.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.Plan{}, err
	}
	return s.plans.Register(ctx, ws, args)
}

func (s *server) planNext(ctx context.Context, args schema.PlanNextArgs) (schema.PlanNext, error) {
	return s.plans.Next(ctx, args)
}

func (s *server) planUpdate(ctx context.Context, args schema.PlanUpdateArgs) (schema.PlanUpdated, error) {
	ws, err := s.workspace(ctx, args.Workspace)
	if err != nil {
		return schema.PlanUpdated{}, err
	}
	return s.plans.Update(ctx, ws, args, s.verifyRequest("plan %s %s", args.PlanID, args.TaskID))
}
