package prompt

import (
	"context"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/workspace"
)

const (
	askTool    = "loopllm_elicitation_start"
	loopTool   = "loopllm_loop_start"
	refineTool = "loopllm_refine"
	recallTool = "loopllm_recall"
)

// Intercept scores, logs and routes an agent's prompt. It points only to the tools that serves admits.
func Intercept(ctx context.Context, ws *workspace.Workspace, args schema.InterceptArgs, serves func(tool string) bool) (schema.Intercepted, error) {
	text, err := admit(args.Prompt)
	if err != nil {
		return schema.Intercepted{}, err
	}
	scored, err := score(ctx, ws, text)
	if err != nil {
		return schema.Intercepted{}, err
	}
	result := schema.Intercepted{Route: scored.Route, Quality: scored.PromptQuality, TaskType: scored.TaskType, Complexity: scored.Complexity}
	direct(&result, scored.Questions, serves)
	if result.PriorKnowledge, err = loop.Suggest(ctx, ws, schema.SuggestConfigArgs{TaskType: scored.TaskType}); err != nil {
		return result, err
	}
	if err := flagEpisode(ctx, ws, &result, plain.Clip(text, loggedBytes), serves); err != nil {
		return result, err
	}
	if scored.PromptID, err = log(ctx, ws.Store, text, args.SessionContext, scored); err != nil {
		return result, err
	}
	_ = writeStatus(ws.Place, "intercept", scored, overwrite) // an agent's call does not fail for a script's file
	result.PromptID = scored.PromptID
	return result, nil
}

// direct says why the prompt takes its route, and what to do next.
func direct(result *schema.Intercepted, open []schema.OpenQuestion, serves func(string) bool) {
	// Code is best judged by its checks.
	work := []string{refineTool, loopTool}
	if result.TaskType == gauge.Coding {
		slices.Reverse(work)
	}
	var helpers []string
	var byHand string
	switch result.Route {
	case schema.RouteElicit:
		result.Reason, helpers = "The prompt leaves too much to guess.", []string{askTool}
		byHand = "Ask the user the questions, unless the conversation answers them. "
	case schema.RouteElicitThenRefine:
		result.Reason, helpers = "The prompt can be worked on, but has gaps.", []string{askTool}
		byHand = "Answer the questions from the code or the conversation, and ask the user what you cannot. "
	case schema.RouteDecompose:
		result.Reason, helpers = "The prompt asks for several things.", []string{"loopllm_dag_compile", "loopllm_plan_tasks"}
		byHand = "Split the work, and take one part at a time. "
	default:
		result.Reason = "The prompt is clear enough to start on."
	}
	if at := slices.IndexFunc(helpers, serves); at >= 0 {
		result.NextTool, result.Guidance = helpers[at], "Call "+helpers[at]+"."
		return
	}
	if slices.Contains(helpers, askTool) {
		for _, each := range open[:min(len(open), defaultAsked)] {
			result.Questions = append(result.Questions, each.Question)
		}
	}
	result.Guidance = byHand + "Start the work."
	if at := slices.IndexFunc(work, serves); at >= 0 {
		result.NextTool, result.Guidance = work[at], byHand+"Start the work with "+work[at]+"."
	}
}

func flagEpisode(ctx context.Context, ws *workspace.Workspace, result *schema.Intercepted, text string, serves func(string) bool) error {
	similar, err := memory.Similar(ctx, ws.Store, text)
	if len(similar) > 0 {
		result.RecallAvailable, result.RecallTopHit = true, similar[0].Goal
		result.RecallHint = "A past loop had a similar goal. " + similar[0].Summary
		if serves(recallTool) {
			result.RecallHint += " Call " + recallTool + " for more."
		}
	}
	return err
}
