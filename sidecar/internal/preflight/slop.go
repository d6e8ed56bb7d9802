package preflight

import (
	"context"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/slop"
)

func slopRisk(_ context.Context, r *review) (schema.ReviewSection, error) {
	if len(r.changed) == 0 {
		return skipped("There is no change to read.")
	}
	risk, found := slop.Assess(r.changed)
	return schema.ReviewSection{Reason: fmt.Sprintf("Risk %.2f (%s).", risk.Risk, risk.Band), Findings: found, Slop: &risk}, nil
}
