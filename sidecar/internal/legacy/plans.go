package legacy

import (
	"cmp"
	"context"
	"encoding/json"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/secret"
)

type oldPlan struct {
	Data      embedded[schema.Plan] `json:"data"`
	UpdatedAt string                `json:"updated_at"`
}

// plan follows the old store's progress, until the plan is worked on here.
func (m *migration) plan(old oldPlan) (item, error) {
	at, err := version(old.UpdatedAt)
	if err != nil {
		return item{}, err
	}
	for i, task := range old.Data.value.Tasks {
		old.Data.value.Tasks[i].Metadata = withoutSecrets(task.Metadata)
	}
	converted, nodes, err := m.plans.Convert(old.Data.value)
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
