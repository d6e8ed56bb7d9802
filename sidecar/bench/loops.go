package main

import (
	"context"
	"fmt"
	"strings"

	schema "loopllm/shared-schema"
)

const (
	// seededEpisodes is as many as the Python tool's recall ever reads.
	seededEpisodes = 100
	seededType     = "analysis"
	// unseenType has no history, from which the Python tool would learn to stop
	// at the first step. It does not checkpoint a step that stops.
	unseenType = "summarization"
	// The text has one of a loop's two required patterns.
	stepScore = 0.5
)

// loopTrial is a trial that both servers get, word for word.
type loopTrial func(*client) (reading, error)

func outsideRepository(work loopTrial) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		dir, err := l.newFolder()
		if err != nil {
			return comparison{}, err
		}
		return compareServers(ctx, l, dir, work)
	}
}

func insideRepository(work loopTrial) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		repo, err := l.plainRepository(ctx)
		if err != nil {
			return comparison{}, err
		}
		return compareServers(ctx, l, repo.root, work)
	}
}

func compareServers(ctx context.Context, l *lab, dir string, work loopTrial) (comparison, error) {
	var trials []trial
	for _, argv := range l.servers {
		home, err := l.newFolder()
		if err != nil {
			return comparison{}, err
		}
		c, err := connect(ctx, argv, dir, home)
		if err != nil {
			return comparison{}, err
		}
		defer c.close()
		for range seededEpisodes {
			if _, err := endLoop(c); err != nil {
				return comparison{}, err
			}
		}
		trials = append(trials, func() (reading, error) { return work(c) })
	}
	return schedule{warmUps: 10, rounds: 101}.compare(trials...)
}

// open varies the goal, so that a search finds some episodes and not all.
func open(c *client, taskType string) (started schema.LoopStarted, got reading, err error) {
	topics := []string{"harbour", "orchard", "railway", "library", "glacier", "bakery", "observatory"}
	got, err = c.call("loop_start", object{
		"goal":      fmt.Sprintf("Summarise %s report %d", topics[c.lastID%len(topics)], c.lastID),
		"task_type": taskType, "quality_threshold": 0.8, "required_patterns": []string{"visitors", "conclusion"}, "evaluator_type": "regex",
	}, &started)
	return started, got, err
}

// openAndStep gives each step a new loop, since a stopped loop takes no more. It times the step.
func openAndStep(c *client, taskType string) (step schema.StepResult, got reading, err error) {
	started, _, err := open(c, taskType)
	if err != nil {
		return step, nil, err
	}
	text := strings.Repeat("The number of visitors rose through the spring and held steady. ", 16)
	if got, err = c.call("loop_step", object{"session_id": started.SessionID, "step_output": text}, &step); err != nil {
		return step, nil, err
	}
	return step, got, expect(step.StepsUsed == 1 && step.Score == stepScore && len(step.Deficiencies) == 1, "a first step with one deficiency", step)
}

func startLoop(c *client) (reading, error) {
	started, got, err := open(c, seededType)
	if err != nil {
		return nil, err
	}
	return got, expect(started.SessionID != "" && len(started.SimilarEpisodes) == 3, "a loop and three similar episodes", started)
}

func stepLoop(c *client) (reading, error) {
	step, got, err := openAndStep(c, unseenType)
	if err != nil {
		return nil, err
	}
	return got, expect(step.Decision == schema.Continue, "a loop that goes on", step)
}

func endLoop(c *client) (reading, error) {
	step, _, err := openAndStep(c, seededType)
	if err != nil {
		return nil, err
	}
	var ended schema.LoopEnded
	got, err := c.call("loop_end", object{"session_id": step.SessionID}, &ended)
	if err != nil {
		return nil, err
	}
	return got, expect(ended.StepsRun == 1 && ended.FinalScore == stepScore && ended.Learned.TotalObservations > 0, "one step, learned from", ended)
}

func readLoopStatus(c *client) (reading, error) {
	step, _, err := openAndStep(c, unseenType)
	if err != nil {
		return nil, err
	}
	var status schema.LoopStatus
	got, err := c.call("loop_status", object{"session_id": step.SessionID}, &status)
	if err != nil {
		return nil, err
	}
	return got, expect(status.SessionID == step.SessionID && status.StepsUsed == 1 && !status.Closed, "the open loop and its step", status)
}

func recall(c *client) (reading, error) {
	var recalled struct{ Episodes []struct{ Goal string } }
	got, err := c.call("recall", object{"query": "glacier report", "k": 5}, &recalled)
	if err != nil {
		return nil, err
	}
	relevant := 0
	for _, episode := range recalled.Episodes {
		if strings.Contains(episode.Goal, "glacier") {
			relevant++
		}
	}
	return got, expect(relevant == 5, "five episodes about the glacier", recalled)
}
