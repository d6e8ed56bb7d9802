// Package plan runs a goal as a graph of nodes. Each node is judged as a loop's
// step is, and unlocks its dependents only when it passes. All state is in the store.
package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const (
	// pageBytes bounds the nodes in one answer, though it always has at least one.
	pageBytes = 8000
	// listed is how many ids a list holds, and shownBytes how much of a text a list shows.
	listed     = 20
	shownBytes = 300
)

// Engine serves one process's agents. It is safe for concurrent use.
type Engine struct {
	finder *workspace.Finder

	mu sync.Mutex
	// alive is held from the first claim until the process ends.
	alive *project.Presence
}

// New makes an Engine. Closing it gives its agents' nodes back.
func New(finder *workspace.Finder) *Engine { return &Engine{finder: finder} }

func scope(ws *workspace.Workspace) string {
	if ws.Repo == nil {
		return ws.Root
	}
	return ws.Repo.CommonDir
}

func progress(plan store.Plan) schema.PlanProgress {
	counts := plan.Counts
	sum := schema.PlanProgress{
		State: schema.PlanOpen, Pending: counts[schema.NodePending], Ready: counts[schema.NodeReady], Running: counts[schema.NodeRunning],
		Passed: counts[schema.NodeVerified], Failed: counts[schema.NodeFailed], Skipped: counts[schema.NodeSkipped], Evidence: plan.Evidence,
	}
	for _, count := range counts {
		sum.Total += count
	}
	sum.Percent = 100 * (sum.Passed + sum.Skipped) / sum.Total
	switch {
	case plan.Merged != "":
		sum.State = schema.PlanMerged
	case sum.Failed > 0:
		sum.State = schema.PlanNeedsPerson
	case sum.Percent == 100:
		sum.State = schema.PlanComplete
	}
	return sum
}

func standing(ctx context.Context, plan store.PlanReader) (schema.PlanStanding, error) {
	now := schema.PlanStanding{Progress: progress(plan.Plan)}
	failed, err := plan.InState(ctx, schema.NodeFailed, 1)
	if len(failed) > 0 {
		now.NeedsPerson, now.NeedsPersonReason = true, whyFailed(failed[0])
		if more := now.Progress.Failed - 1; more > 0 {
			now.NeedsPersonReason += fmt.Sprintf(" %s more failed too.", plain.Count(more, "node"))
		}
	}
	return now, err
}

func whyFailed(node store.Node) string {
	why := plain.Clip(strings.Join(node.Deficiencies, " "), shownBytes)
	if len(node.Attempts) == 0 {
		return fmt.Sprintf("Node %q has failed. %s", node.ID, why)
	}
	return fmt.Sprintf("Node %q did not pass in %s. %s", node.ID, plain.Count(len(node.Attempts), "attempt"), why)
}

func attemptsLeft(node store.Node) int { return *node.MaxAttempts - len(node.Attempts) }

func isFinished(node store.Node) bool {
	return node.State == schema.NodeVerified || node.State == schema.NodeSkipped
}

// unlock tells a finished node's dependents.
func unlock(ctx context.Context, plan *store.PlanWriter, finished store.Node) error {
	for _, id := range finished.Dependents {
		node, err := plan.Node(ctx, id)
		if err != nil {
			return err
		}
		if err := plan.Edit(ctx, &node, func() {
			if node.Waiting--; node.Waiting == 0 {
				node.State = schema.NodeReady
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// page is the room that is left in an answer.
type page struct{ used int }

// takes counts an item in, unless the page is full.
func (p *page) takes(item any) bool {
	isFirst := p.used == 0
	p.used += sizeOf(item)
	return isFirst || p.used <= pageBytes
}

func sizeOf(value any) int {
	text, _ := json.Marshal(value) // it was read from JSON, or is a wire type
	return len(text)
}

func head[T any](items []T, count int) []T { return items[:min(len(items), count)] }
