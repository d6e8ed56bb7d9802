package mcpserver

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/workspace"
)

func elicitTools() []tool {
	return []tool{
		define("analyze_prompt", reads, "List the questions that a prompt leaves open, most useful first.", analyzePrompt).asArray(),
		define("elicitation_start", writes, "Begin asking the user what a prompt leaves open. A host that can shows them a form; "+
			"otherwise this returns the first question.", elicitationStart),
		define("elicitation_answer", writes, "Give the user's answer to the current question, and get the next.", elicitationAnswer),
		define("elicitation_finish", writes, "Close the session, and get the prompt and its answers as one spec.", elicitationFinish),
	}
}

func analyzePrompt(ctx context.Context, c *call, args schema.AnalyzeArgs) (schema.Analyzed, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.Analyzed, error) {
		questions, err := prompt.Questions(ctx, ws, args.Prompt, args.MaxQuestions)
		return schema.Analyzed{Result: questions}, err
	})
}

func elicitationStart(ctx context.Context, c *call, args schema.ElicitationStartArgs) (schema.Elicitation, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.Elicitation, error) {
		id, answers := c.returnedForm(args.Prompt)
		if id == "" {
			session, err := prompt.StartElicitation(ctx, ws, args.Prompt, args.MaxQuestions)
			if err != nil || session.IsComplete {
				return session.Elicitation, err
			}
			if answers, err = c.showForm(ctx, args.Prompt, session); err != nil || len(answers) == 0 {
				return session.Elicitation, err
			}
			id = session.SessionID
		}
		session, err := prompt.AnswerAll(ctx, ws.Store, id, answers)
		return session.Elicitation, err
	})
}

func elicitationAnswer(ctx context.Context, c *call, args schema.ElicitationAnswerArgs) (schema.Elicitation, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.Elicitation, error) {
		session, err := prompt.Answer(ctx, ws.Store, args.SessionID, args.Answer)
		return session.Elicitation, err
	})
}

func elicitationFinish(ctx context.Context, c *call, args schema.ElicitationFinishArgs) (schema.ElicitationFinished, error) {
	return inWorkspace(ctx, c, args.InWorkspace, func(ws *workspace.Workspace) (schema.ElicitationFinished, error) {
		spec, err := prompt.Finish(ctx, ws.Store, args.SessionID)
		guidance := "Work from spec.refined_prompt."
		if c.serves("loopllm_loop_start") {
			guidance = "Call loopllm_loop_start with spec.refined_prompt as the goal."
		}
		return schema.ElicitationFinished{SessionID: args.SessionID, Spec: spec, Guidance: guidance}, err
	})
}
