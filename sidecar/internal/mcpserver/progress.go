package mcpserver

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loopllm/sidecar/internal/verify"
)

const progressEvery = time.Second

// verifyRequest reports progress to the host and gives up waiting before it
// does. No progress is sent once done has been called.
func (c *call) verifyRequest(ctx context.Context, waiter string) (request verify.Request, done func()) {
	request.Patience = &verify.Patience{Limit: c.Wait, Waiter: waiter, Background: c.background}
	request.Critic, request.Host = c.critic(), c.host()
	token := c.request.Params.GetProgressToken()
	if token == nil {
		return request, func() {}
	}

	var mu sync.Mutex
	var timer *time.Timer
	message, finished, started := "taking a snapshot", false, time.Now()
	request.Progress = func(progress verify.Progress) {
		mu.Lock()
		defer mu.Unlock()
		message = progress.String()
	}
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(min(progressEvery, c.Wait/2), func() {
		mu.Lock()
		defer mu.Unlock()
		if finished {
			return
		}
		// The value must rise with each message, and only the time is sure to.
		params := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: time.Since(started).Seconds(), Message: message}
		if err := c.request.Session.NotifyProgress(ctx, params); err == nil {
			timer.Reset(progressEvery)
		}
	})
	return request, func() {
		mu.Lock()
		defer mu.Unlock()
		finished = true
		timer.Stop()
	}
}
