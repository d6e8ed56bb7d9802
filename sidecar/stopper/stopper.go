// Package stopper tells a hand-written agent loop when to stop, with the same
// guards and the same learned policy as the loopllm command.
//
// A [Stopper] is one predicate for one loop. A [Controller] runs any number of
// loops step by step, and learns from them if it has a store. [Verify] runs a
// repository's checks and gives a verdict. All are safe for concurrent use.
//
// Only checks can make a step [Verified]. A step that is judged by its score or
// its text can pass, but stays [Unverified].
package stopper

import (
	"context"
	"errors"
	"sync"
)

// Stopper is a loop as one predicate. It ends the loop at its last step.
type Stopper struct {
	loop *Loop

	mu   sync.Mutex
	last Decision
	over bool
	err  error
}

// New starts a loop with no store. Unless the task has a Dir, it touches no file.
func New(ctx context.Context, task Task) (*Stopper, error) { return new(Controller).Stopper(ctx, task) }

// Stopper is [Controller.Start] for a loop that is driven by a predicate.
func (c *Controller) Stopper(ctx context.Context, task Task) (*Stopper, error) {
	loop, err := c.Start(ctx, task)
	if err != nil {
		return nil, err
	}
	return &Stopper{loop: loop}, nil
}

// ShouldContinue judges a step and reports whether to take another. Once it has
// said no, it takes no more steps. It also says no on an error, so check [Stopper.Err].
func (s *Stopper) ShouldContinue(ctx context.Context, step Step) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.over {
		return false
	}
	var decision Decision
	if decision, s.err = s.loop.Step(ctx, step); s.err == nil {
		s.last = decision
	}
	if s.err != nil || !s.last.Continue {
		s.end(context.WithoutCancel(ctx))
	}
	return !s.over
}

// Route is ShouldContinue for a graph's conditional edge: it returns the name of the next node.
func (s *Stopper) Route(ctx context.Context, step Step, onContinue, onStop string) string {
	if s.ShouldContinue(ctx, step) {
		return onContinue
	}
	return onStop
}

// Last is the decision on the newest step that was judged.
func (s *Stopper) Last() Decision {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last
}

// Err is the error that stopped the loop, if one did.
func (s *Stopper) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// Close ends a loop that the caller leaves early, so that a store learns from it. It returns Err.
func (s *Stopper) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end(context.Background())
	return s.err
}

func (s *Stopper) end(ctx context.Context) {
	if !s.over {
		_, err := s.loop.End(ctx)
		s.err = errors.Join(s.err, err)
	}
	s.over = true
}
