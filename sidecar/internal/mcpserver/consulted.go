package mcpserver

import (
	"context"
	"time"

	"loopllm/sidecar/internal/workspace"
)

// consultation is the last one that this server recorded.
type consultation struct {
	subject string
	at      time.Time
}

// consulted records that the agent has come to us, for the editor's banner. The call goes on if that fails.
func (c *call) consulted(ctx context.Context, ws *workspace.Workspace) {
	if c.isNews(ws.Root) {
		_ = ws.Store.Consult(ctx, ws.Root, c.host(), c.request.Params.Name)
	}
}

// consultedOn is consulted for a call that names only its loop.
func (c *call) consultedOn(ctx context.Context, loopID string) {
	if !c.isNews(loopID) {
		return
	}
	if loop, db, err := c.Finder.FindLoop(ctx, loopID); err == nil {
		_ = db.Consult(ctx, loop.Root, c.host(), c.request.Params.Name)
	}
}

// isNews spares a burst of calls a write each.
func (c *call) isNews(subject string) bool {
	const burst = 100 * time.Millisecond
	if last := c.lastConsulted.Load(); last != nil && last.subject == subject && time.Since(last.at) < burst {
		return false
	}
	c.lastConsulted.Store(&consultation{subject, time.Now()})
	return true
}

func (c *call) host() string {
	if client := c.request.ClientInfo(); client != nil {
		return client.Name
	}
	return ""
}
