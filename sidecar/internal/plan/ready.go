package plan

import (
	"cmp"
	"context"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
)

const (
	defaultFrontier = 10
	mostFrontier    = 50
	// A node is shown the outputs of its first inputsShown dependencies, which share inputBytes.
	inputsShown = 10
	inputBytes  = 3000
)

// Ready claims unblocked nodes for the caller. Those that it holds already come first, so a second call gives the same answer.
func (e *Engine) Ready(ctx context.Context, args schema.DagReadyArgs) (schema.DagFrontier, error) {
	result := schema.DagFrontier{RunID: args.RunID, Frontier: []schema.FrontierNode{}}
	if args.Limit < 0 || args.Limit > mostFrontier {
		return result, fmt.Errorf("limit must be from 1 to %d", mostFrontier)
	}
	err := e.claiming(ctx, args.RunID, args.Agent, func(ctx context.Context, plan *store.PlanWriter, by store.Claim, held []string) error {
		nodes, err := candidates(ctx, plan.PlanReader, held, cmp.Or(args.Limit, defaultFrontier))
		if err != nil {
			return err
		}
		var room page
		for _, node := range nodes {
			work, err := brief(ctx, plan.PlanReader, node)
			if err != nil {
				return err
			} else if !room.takes(work) {
				break
			}
			if err := take(ctx, plan, &node, by); err != nil {
				return err
			}
			result.Frontier = append(result.Frontier, work)
		}
		result.PlanStanding, err = standing(ctx, plan.PlanReader)
		return err
	})
	result.Guidance = frontierGuidance(result)
	return result, err
}

// claiming runs work on a plan that has been swept of lapsed claims.
func (e *Engine) claiming(ctx context.Context, id, agent string, work func(_ context.Context, _ *store.PlanWriter, by store.Claim, held []string) error) error {
	_, db, err := e.finder.FindPlan(ctx, id)
	if err != nil {
		return err
	}
	by, err := e.newClaim(agent)
	if err != nil {
		return err
	}
	return db.UpdatePlan(ctx, id, func(ctx context.Context, plan *store.PlanWriter) error {
		held, err := sweep(ctx, plan, by)
		if err != nil {
			return err
		}
		return work(ctx, plan, by, held)
	})
}

func candidates(ctx context.Context, plan store.PlanReader, held []string, limit int) (nodes []store.Node, _ error) {
	for _, id := range head(held, limit) {
		node, err := plan.Node(ctx, id)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	ready, err := plan.InState(ctx, schema.NodeReady, limit-len(nodes))
	return append(nodes, ready...), err
}

func brief(ctx context.Context, plan store.PlanReader, node store.Node) (schema.FrontierNode, error) {
	shown := head(node.Dependencies, inputsShown)
	inputs, err := outputs(ctx, plan, shown, inputBytes/max(1, len(shown)))
	return schema.FrontierNode{
		NodeID: node.ID, Title: node.Title, Role: node.Role, Description: node.Description, Instructions: instructions(node), Inputs: inputs,
		AttemptsLeft: attemptsLeft(node), Deficiencies: node.Deficiencies,
		Evaluator: schema.NodeEvaluator{
			Type: node.EvaluatorType, Artifact: node.Artifact, Checks: node.Checks, Kwargs: node.EvaluatorKwargs,
			QualityCriteria: node.QualityCriteria, RequiredPatterns: node.RequiredPatterns,
		},
	}, err
}

// outputs gives what nodes passed with, each shortened to a number of bytes.
func outputs(ctx context.Context, plan store.PlanReader, ids []string, limit int) (map[string]string, error) {
	texts, err := plan.Outputs(ctx, ids, limit+1)
	for id, text := range texts {
		texts[id] = plain.Clip(text, limit)
	}
	return texts, err
}
