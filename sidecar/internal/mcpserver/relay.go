package mcpserver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"loopllm/sidecar/internal/llm"
)

// maxRounds is how many requests for input the official Go client answers in one call. The TypeScript one answers 10.
const maxRounds = 9

// relay carries work that asks the host's model several times across the rounds
// of a call. Under the stateless revision each request brings only the newest
// answer, so the work cannot start again from the top. It waits here instead.
type relay struct {
	asks chan ask
	// waiting is the ask that the client has been sent.
	waiting *ask
	// rounds is how many are left. Only the work uses it.
	rounds int
	stop   context.CancelFunc
	done   chan struct{}
	result any
	err    error
}

type ask struct {
	prompt   llm.Prompt
	answered chan func() (llm.Reply, error)
}

// relayedModel asks through a relay, and leaves spare rounds for others.
type relayedModel struct {
	*relay
	spare int
}

func (m relayedModel) Complete(ctx context.Context, prompt llm.Prompt) (llm.Reply, error) {
	if m.rounds <= m.spare {
		return llm.Reply{}, fmt.Errorf("the host answers at most %d requests in one call", maxRounds)
	}
	m.rounds--
	question := ask{prompt, make(chan func() (llm.Reply, error), 1)}
	for asks := m.asks; ; asks = nil {
		select {
		case asks <- question:
		case answer := <-question.answered:
			return answer()
		case <-ctx.Done():
			return llm.Reply{}, ctx.Err()
		}
	}
}

func (c *call) newRelay() *relay {
	return &relay{asks: make(chan ask), done: make(chan struct{}), rounds: maxRounds - len(c.request.Params.InputResponses)}
}

// relayKey is the same in each round of a call.
func (c *call) relayKey(args any) string {
	text, _ := json.Marshal(args) // they were just decoded
	return fmt.Sprintf("relay-%s-%x", c.request.Params.Name, sha256.Sum256(text))
}

// waitingRelay takes the work that an earlier round left, or returns nil.
func (c *call) waitingRelay(key string) *relay {
	parked, _ := c.awaited.LoadAndDelete(key)
	r, _ := parked.(*relay)
	return r
}

// start lets the work outlive this request. The model's time limit ends it if the client never returns.
func (r *relay) start(ctx context.Context, work func(context.Context) (any, error)) {
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(r.done)
		defer r.stop()
		r.result, r.err = work(ctx)
	}()
}

// follow gives the work this round's answer, and returns its result or its next request for a sample.
func (c *call) follow(ctx context.Context, key string, r *relay) (any, error) {
	for {
		if question := r.waiting; question != nil {
			reply, err := hostModel{c}.Complete(ctx, question.prompt)
			if _, needed := errors.AsType[sampleNeeded](err); needed {
				c.awaited.Store(key, r)
				return nil, err
			}
			question.answered <- func() (llm.Reply, error) { return reply, err }
			// An answer serves once, even if the same prompt comes again.
			r.waiting = nil
			c.dropSamples()
		}
		select {
		case question := <-r.asks:
			r.waiting = &question
		case <-r.done:
			return r.result, r.err
		case <-ctx.Done():
			r.stop()
			<-r.done
			return nil, ctx.Err()
		}
	}
}

func (c *call) dropSamples() {
	for id := range c.request.Params.InputResponses {
		if id != rootsRequest {
			delete(c.request.Params.InputResponses, id)
		}
	}
}
