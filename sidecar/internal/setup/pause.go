package setup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Pause switches a project's hooks off, once a person has said yes. ask is nil when none is there.
func Pause(ctx context.Context, ws *workspace.Workspace, reason string, ask func() (bool, error)) (schema.HookState, error) {
	if len(reason) > maxReasonBytes {
		return schema.HookState{}, fmt.Errorf("give a reason of at most %d bytes", maxReasonBytes)
	} else if ask == nil {
		return schema.HookState{}, errors.New("only a person at a terminal can switch the hooks off")
	}
	if yes, err := ask(); err != nil {
		return schema.HookState{}, err
	} else if !yes {
		return schema.HookState{}, fmt.Errorf("the hooks were left as they are: %w", ErrDeclined)
	}
	by, err := whoIsThere(ctx, ws)
	if err != nil {
		return schema.HookState{}, err
	}
	if err := ws.Store.BeginPause(ctx, by, strings.TrimSpace(reason)); err != nil {
		return schema.HookState{}, err
	}
	pause, err := ws.Store.Pause(ctx)
	return schema.HookState{Paused: pause != nil, Pause: pause}, err
}

// Resume switches a project's hooks on. Anyone may.
func Resume(ctx context.Context, ws *workspace.Workspace) (schema.HookState, error) {
	pause, err := ws.Store.Pause(ctx)
	if pause == nil {
		return schema.HookState{}, err
	}
	now := time.Now()
	pause.Until = store.Timestamp(now)
	return schema.HookState{Pause: pause}, ws.Store.EndPause(ctx, now)
}
