package stopper

import (
	"context"
	"errors"
	"strings"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/workspace"
)

// Loop is one task under way. Concurrent steps are judged one after another.
type Loop struct {
	mu     sync.Mutex
	engine engine
	// asksNothing means that only a score can tell a good step from a bad one.
	asksNothing bool
}

// engine is a loop that is judged by its scores and text, or by a repository's checks.
type engine interface {
	Budget() int
	Step(context.Context, schema.LoopStepArgs) (schema.StepResult, error)
	End(context.Context, schema.LoopEndArgs) (schema.LoopEnded, error)
}

// Start opens a loop. With a Dir, call it before the first edit, since it records the tree.
func (c *Controller) Start(ctx context.Context, task Task) (_ *Loop, err error) {
	l := &Loop{asksNothing: task.Dir+task.Goal == "" && len(task.Criteria)+len(task.Patterns)+len(task.Fields) == 0}
	if task.Dir == "" {
		l.engine, err = loop.StartGraded(ctx, c.store, c.root, task.args())
	} else {
		l.engine, err = startChecked(ctx, c.path, task)
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

// Budget is the suggested number of steps.
func (l *Loop) Budget() int { return l.engine.Budget() }

// Step judges an attempt. After an error the step has not been spent. A loop that has stopped takes no more.
func (l *Loop) Step(ctx context.Context, step Step) (Decision, error) {
	if l.asksNothing && step.Score == nil && strings.TrimSpace(step.Output) != "" {
		return Decision{}, errors.New("the step has no Score, and the task has no Goal, Criteria, Patterns or Fields to judge its Output by")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return Decision{}, err
	}
	result, err := l.engine.Step(ctx, schema.LoopStepArgs{Score: step.Score, StepOutput: step.Output, StepTokens: step.Tokens})
	if err != nil {
		return Decision{}, err
	}
	return decisionOf(result), nil
}

// End closes the loop, and a store learns from it. Ending it again changes nothing.
func (l *Loop) End(ctx context.Context) (Summary, error) { return l.end(ctx, schema.LoopEndArgs{}) }

// GiveUp is End for a loop that did not reach its goal. Later loops can recall the reason.
func (l *Loop) GiveUp(ctx context.Context, reason string) (Summary, error) {
	return l.end(ctx, schema.LoopEndArgs{Converged: new(false), Reason: reason})
}

func (l *Loop) end(ctx context.Context, args schema.LoopEndArgs) (Summary, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ended, err := l.engine.End(ctx, args)
	return Summary{
		Converged: ended.Converged, Status: Status(ended.Status), StopReason: StopReason(ended.StopReason), Steps: ended.StepsRun, Score: ended.FinalScore,
	}, err
}

// checked is the loop that an agent gets over MCP.
type checked struct {
	started schema.LoopStarted
	db      string
	options VerifyOptions
}

func startChecked(ctx context.Context, db string, task Task) (checked, error) {
	return withFinder(db, func(finder *workspace.Finder) (checked, error) {
		ws, err := openRepository(ctx, finder, task.Dir)
		if err != nil {
			return checked{}, err
		}
		started, err := loop.Start(ctx, ws, task.args())
		return checked{started, ws.DB, VerifyOptions{RunUnapproved: task.RunUnapproved}}, err
	})
}

func (c checked) Budget() int { return c.started.SuggestedBudget }

func (c checked) Step(ctx context.Context, args schema.LoopStepArgs) (schema.StepResult, error) {
	return withFinder(c.db, func(finder *workspace.Finder) (schema.StepResult, error) {
		request, err := c.options.request(finder)
		if err != nil {
			return schema.StepResult{}, err
		}
		args.SessionID = c.started.SessionID
		return loop.Step(ctx, finder, args, request)
	})
}

func (c checked) End(ctx context.Context, args schema.LoopEndArgs) (schema.LoopEnded, error) {
	args.SessionID = c.started.SessionID
	return withFinder(c.db, func(finder *workspace.Finder) (schema.LoopEnded, error) { return loop.End(ctx, finder, args) })
}
