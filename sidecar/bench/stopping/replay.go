package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// task is the score that a loop has after each step, for as long as it is known.
type task struct {
	TaskType string    `json:"task_type"`
	ModelID  string    `json:"model_id"`
	Scores   []float64 `json:"scores"`
}

func readTasks(path string) (tasks []task, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var next task
		if err := decoder.Decode(&next); err != nil {
			return nil, fmt.Errorf("%s, loop %d: %w", path, len(tasks)+1, err)
		}
		tasks = append(tasks, next)
	}
	return tasks, nil
}

type outcome struct{ solved, steps int }

func (o outcome) solvesKept(of outcome) float64 { return 100 * float64(o.solved) / float64(of.solved) }
func (o outcome) stepsUsed(of outcome) float64  { return 100 * float64(o.steps) / float64(of.steps) }

// capped stops a loop only at the threshold or the cap.
func capped(tasks []task, threshold float64, limit int) (total outcome) {
	for _, each := range tasks {
		for _, score := range each.Scores[:min(limit, len(each.Scores))] {
			total.steps++
			if score >= threshold {
				total.solved++
				break
			}
		}
	}
	return total
}

type settings struct {
	threshold  float64
	costWeight *float64
}

// learned runs the history and then the tasks on an empty store, and counts the tasks.
func learned(ctx context.Context, with settings, history, tasks []task) (outcome, error) {
	home, err := os.MkdirTemp("", "loopllm-stopping-")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(home)
	finder := workspace.NewFinderAt(home)
	defer finder.Close()
	ws, err := finder.Open(ctx, home)
	if err != nil {
		return outcome{}, err
	}
	if _, err := play(ctx, finder, ws, with, history); err != nil {
		return outcome{}, err
	}
	return play(ctx, finder, ws, with, tasks)
}

// play makes the calls of an agent that reports only its scores, and stops when told to.
func play(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace, with settings, tasks []task) (total outcome, _ error) {
	for _, each := range tasks {
		started, err := loop.Start(ctx, ws, schema.LoopStartArgs{
			Goal: "Do it", TaskType: each.TaskType, ModelID: each.ModelID, QualityThreshold: &with.threshold, CostWeight: with.costWeight,
		})
		if err != nil {
			return total, err
		}
		for _, score := range each.Scores {
			step, err := loop.Step(ctx, finder, schema.LoopStepArgs{SessionID: started.SessionID, Score: &score}, verify.Request{})
			if err != nil {
				return total, err
			} else if step.Decision == schema.Stop {
				break
			}
		}
		ended, err := loop.End(ctx, finder, schema.LoopEndArgs{SessionID: started.SessionID})
		if err != nil {
			return total, err
		}
		total.steps += ended.StepsRun
		if ended.Converged {
			total.solved++
		}
	}
	return total, nil
}
