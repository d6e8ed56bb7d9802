package plan

import (
	"context"
	"errors"
	"fmt"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Cards sums up the most recently active plans of a workspace's repository. Its cost does not grow with their size.
func Cards(ctx context.Context, ws *workspace.Workspace, limit int) ([]schema.PlanCard, error) {
	plans, err := ws.Store.Plans(ctx, store.PlanQuery{Scope: scope(ws), Limit: limit})
	cards := make([]schema.PlanCard, len(plans))
	for i := 0; err == nil && i < len(plans); i++ {
		cards[i], err = card(ctx, plans[i])
		cards[i].Goal = plain.Clip(cards[i].Goal, shownBytes)
	}
	return cards, err
}

func card(ctx context.Context, plan store.PlanReader) (schema.PlanCard, error) {
	now, err := standing(ctx, plan)
	sum := schema.PlanCard{
		ID: plan.ID, Goal: plan.Goal, Root: plan.Root, Status: schema.Unverified, Revision: plan.Revision, PlanStanding: now,
		CreatedAt: store.Timestamp(plan.CreatedAt), UpdatedAt: plan.UpdatedAt,
	}
	if err != nil || plan.Merged == "" {
		return sum, err
	}
	vetoes, err := plan.Vetoes(ctx)
	sum.Status = vetoes.Over(plan.Merged, plan.MergedTree)
	return sum, err
}

func open(ctx context.Context, ws *workspace.Workspace, id string) (store.PlanReader, error) {
	plan, err := ws.Store.Plan(ctx, id)
	if errors.Is(err, store.ErrNoPlan) {
		err = fmt.Errorf("%w: %.100q", err, id)
	}
	return plan, err
}

// Detail returns a plan with all its nodes.
func Detail(ctx context.Context, ws *workspace.Workspace, id string) (detail schema.PlanDetail, err error) {
	plan, err := open(ctx, ws, id)
	if err != nil {
		return detail, err
	}
	if detail.Plan, err = card(ctx, plan); err == nil {
		detail.Nodes, err = inBrief(ctx, plan, 0, maxNodes)
	}
	return detail, err
}

// Ask puts a question to the person. It is nil when none is there.
type Ask func(schema.Question) (bool, error)

// Retry gives a failed node its attempts again, if the person agrees.
func Retry(ctx context.Context, ws *workspace.Workspace, planID, nodeID string, ask Ask) (schema.PlanDetail, error) {
	return decide(ctx, ws, planID, nodeID, ask, decision{
		question: schema.Question{Message: "Give this node its attempts again?", Action: "Retry"},
		refuses: func(node store.Node) error {
			if node.State != schema.NodeFailed {
				return fmt.Errorf("node %q is %s, and only a failed one can be retried", node.ID, node.State)
			}
			return nil
		},
		apply: func(ctx context.Context, plan *store.PlanWriter, node *store.Node) error {
			return plan.Edit(ctx, node, func() { node.State, node.Attempts, node.Root = schema.NodeReady, nil, "" })
		},
	})
}

// Skip unlocks a node's dependents without it, if the person agrees. The node never counts as passed.
func Skip(ctx context.Context, ws *workspace.Workspace, planID, nodeID, reason string, ask Ask) (schema.PlanDetail, error) {
	if reason = strings.TrimSpace(reason); reason == "" || len(reason) > shownBytes {
		return schema.PlanDetail{}, fmt.Errorf("give a reason of at most %d bytes", shownBytes)
	}
	return decide(ctx, ws, planID, nodeID, ask, decision{
		question: schema.Question{Message: "Skip this node? Its dependents go on without it, and the plan will not count as verified.", Action: "Skip"},
		refuses: func(node store.Node) error {
			if isFinished(node) {
				return fmt.Errorf("node %q is finished already", node.ID)
			} else if node.State == schema.NodePending {
				return fmt.Errorf("node %q is still locked; it can be skipped once its dependencies are finished", node.ID)
			}
			return nil
		},
		apply: func(ctx context.Context, plan *store.PlanWriter, node *store.Node) error {
			if err := plan.Edit(ctx, node, func() { node.State, node.SkipReason = schema.NodeSkipped, memory.Keep(reason, shownBytes) }); err != nil {
				return err
			}
			if err := plan.SaveOutput(ctx, node.ID, "Not done. A person skipped it: "+node.SkipReason); err != nil {
				return err
			}
			return unlock(ctx, plan, *node)
		},
	})
}

// decision is something that only a person may do to a node.
type decision struct {
	question schema.Question
	refuses  func(store.Node) error
	apply    func(context.Context, *store.PlanWriter, *store.Node) error
}

func (d decision) subject(ctx context.Context, plan store.PlanReader, id string) (store.Node, error) {
	node, err := plan.Node(ctx, id)
	if err != nil {
		return node, err
	}
	return node, d.refuses(node)
}

func decide(ctx context.Context, ws *workspace.Workspace, planID, nodeID string, ask Ask, act decision) (none schema.PlanDetail, _ error) {
	plan, err := open(ctx, ws, planID)
	if err != nil {
		return none, err
	}
	node, err := act.subject(ctx, plan, nodeID)
	if err != nil {
		return none, err
	} else if ask == nil {
		return none, errors.New("only a person, at a terminal or in the editor, can retry or skip a node")
	}
	act.question.Detail = strings.TrimSpace(fmt.Sprintf("%s (%s). %s", plain.Clip(node.Title, shownBytes), node.ID, strings.Join(node.Deficiencies, " ")))
	if yes, err := ask(act.question); err != nil {
		return none, err
	} else if !yes {
		return none, fmt.Errorf("the node was left as it is: %w", setup.ErrDeclined)
	}
	if err := ws.Store.UpdatePlan(ctx, planID, func(ctx context.Context, plan *store.PlanWriter) error {
		// An agent may have moved it on while the person thought.
		node, err := act.subject(ctx, plan.PlanReader, nodeID)
		if err != nil {
			return err
		}
		return act.apply(ctx, plan, &node)
	}); err != nil {
		return none, err
	}
	return Detail(ctx, ws, planID)
}
