package main

import (
	"context"
	"fmt"
	"strings"

	schema "loopllm/shared-schema"
)

const (
	planNodes = 1000
	planWidth = 200
	frontier  = 5
)

// readyInLargePlan times a new agent's claim of nodes that each have two inputs, in a plan whose first layer has passed.
func readyInLargePlan(ctx context.Context, l *lab) (comparison, error) {
	repo, err := l.plainRepository(ctx)
	if err != nil {
		return comparison{}, err
	}
	home, err := l.newFolder()
	if err != nil {
		return comparison{}, err
	}
	c, err := connect(ctx, l.servers[0], repo.root, home)
	if err != nil {
		return comparison{}, err
	}
	defer c.close()
	id, err := startedPlan(c)
	if err != nil {
		return comparison{}, err
	}
	return schedule{warmUps: 5, rounds: planWidth/frontier - 5}.compare(func() (reading, error) {
		var ready schema.DagFrontier
		got, err := c.call("dag_ready", object{"run_id": id, "limit": frontier, "agent": fmt.Sprint("agent ", c.lastID)}, &ready)
		if err != nil {
			return nil, err
		}
		return got, expect(len(ready.Frontier) == frontier && len(ready.Frontier[0].Inputs) == 2 && ready.Progress.Total == planNodes, "five nodes with their inputs", ready)
	})
}

func startedPlan(c *client) (string, error) {
	text := strings.Repeat("Describe the part and how it is used. ", 8)
	nodes := make([]object, planNodes)
	for i := range nodes {
		nodes[i] = object{"id": fmt.Sprint(i), "description": text, "artifact": "text"}
		if layer := i / planWidth; layer > 0 {
			nodes[i]["dependencies"] = []string{fmt.Sprint(i - planWidth), fmt.Sprint((layer-1)*planWidth + (i+1)%planWidth)}
		}
	}
	var plan schema.DagCompiled
	_, err := c.call("dag_compile", object{"goal": "Describe every part", "nodes": nodes}, &plan)
	for i := 0; err == nil && i < planWidth; i++ {
		_, err = c.call("dag_submit", object{"run_id": plan.RunID, "node_id": fmt.Sprint(i), "step_output": text}, &schema.DagSubmitted{})
	}
	return plan.RunID, err
}
