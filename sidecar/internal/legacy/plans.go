package legacy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/secret"
)

type oldPlan struct {
	Data embedded[struct {
		schema.Plan
		Tasks []oldTask `json:"tasks"`
	}] `json:"data"`
	UpdatedAt string `json:"updated_at"`
}

// oldTask has whatever id the agent gave it: often a number, and not always its own.
type oldTask struct {
	schema.PlanTask
	ID any `json:"id"`
}

// tasksOf leaves a task whose id is null or taken with none, so that it is named by its position.
func tasksOf(old []oldTask) (tasks []schema.PlanTask) {
	taken := map[string]bool{}
	for _, each := range old {
		task := each.PlanTask
		if id := strings.TrimSpace(fmt.Sprint(each.ID)); each.ID != nil && !taken[id] {
			task.ID, taken[id] = id, true
		}
		task.Metadata = withoutSecrets(task.Metadata)
		tasks = append(tasks, task)
	}
	return tasks
}

// plan follows the old store's progress, until the plan is worked on here.
func (m *migration) plan(old oldPlan) (item, error) {
	at, err := version(old.UpdatedAt)
	if err != nil {
		return item{}, err
	}
	whole := old.Data.value.Plan
	whole.Tasks = tasksOf(old.Data.value.Tasks)
	converted, nodes, err := m.plans.Convert(whole)
	write := func(ctx context.Context) error {
		put, err := m.into.PutPlan(ctx, converted, nodes)
		if !put {
			return cmp.Or(err, errKept)
		}
		return err
	}
	return item{name: fingerprint("plan", converted.ID), version: at, write: write}, err
}

// withoutSecrets redacts the whole text, since a key's name can be what gives its value away.
// It returns nil if what is left is no longer JSON.
func withoutSecrets(metadata map[string]any) (clean map[string]any) {
	text, _ := json.Marshal(metadata) // it came from JSON
	_ = json.Unmarshal([]byte(secret.Redact(string(text))), &clean)
	return clean
}
