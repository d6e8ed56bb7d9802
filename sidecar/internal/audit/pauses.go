package audit

import (
	"context"
	"fmt"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/workspace"
)

// pauses lists the times since a span forked in which no hook watched the agents.
func pauses(ctx context.Context, ws *workspace.Workspace, s span) ([]schema.Pause, error) {
	all, err := ws.Store.Pauses(ctx, time.Time{})
	if len(all) == 0 {
		return nil, err
	}
	fork := s.head
	if len(s.commits) > 0 {
		oldest := s.commits[len(s.commits)-1]
		if len(oldest.Parents) == 0 {
			return all, nil
		}
		fork = oldest.Parents[0]
	}
	began, err := ws.Repo.CommitTime(ctx, fork)
	if err != nil {
		return nil, err
	}
	return ws.Store.Pauses(ctx, began)
}

// DescribePause puts a pause in a sentence.
func DescribePause(pause schema.Pause) string {
	text := fmt.Sprintf("%s paused the hooks at %.16sZ", pause.By, pause.From)
	if pause.Until == "" {
		text += ", and they are still off"
	} else {
		text += fmt.Sprintf(", until %.16sZ", pause.Until)
	}
	if pause.Reason != "" {
		return text + ": " + pause.Reason
	}
	return text + "."
}
