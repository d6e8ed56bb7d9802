package verify

import (
	"context"
	"sync"
)

// ahead starts work that only reads, and whose result is wanted later, if at all.
func ahead[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go func() { _, _ = result() }() // whoever asks gets the error
	return result
}

// known is a result of that form which is there already.
func known[T any](value T) func() (T, error) { return func() (T, error) { return value, nil } }

// untilDone gives up on work that does not watch its context.
func untilDone[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	result, done := sync.OnceValues(work), make(chan struct{})
	go func() {
		defer close(done)
		_, _ = result() // asked for below
	}()
	select {
	case <-done:
		return result()
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
