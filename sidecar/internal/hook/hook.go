// Package hook speaks each agent host's hook protocol: a JSON payload on stdin, and a JSON reply on stdout.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"loopllm/sidecar/internal/textfile"
	"loopllm/sidecar/internal/turn"
)

const maxPayloadBytes = 16 << 20

// Options are the flags that install-mcp wrote. Each may be empty.
type Options struct {
	// Host is whose config holds this hook. Another host may be running it.
	Host  string
	Event turn.Kind
	// Timeout is when the host gives up. The default is the host's own.
	Timeout time.Duration
}

// Answer reads one event and writes the reply, before the host's time-out whatever happens.
func Answer(ctx context.Context, in io.Reader, out io.Writer, hooks turn.Hooks, options Options) error {
	arrived := time.Now()
	p, err := readPayload(in)
	if err != nil {
		return errors.Join(err, json.NewEncoder(out).Encode(struct{}{}))
	}
	host := dialectOf(p, options.Host)
	event := host.eventOf(p, options.Event)
	limit := cmp.Or(options.Timeout, host.timeout)
	margin := min(limit/5, 5*time.Second)
	event.Host, event.Copy, event.Arrived, event.Deadline = host.name, options.Host+" "+p.EventName, arrived, arrived.Add(limit-margin)

	var reply turn.Reply
	replied := make(chan turn.Reply, 1)
	go func() { replied <- hooks.Handle(ctx, event) }()
	select {
	case reply = <-replied:
	case <-time.After(time.Until(event.Deadline) + margin/2):
		reply.Notice = turn.Unverified("it took longer than the host allows")
	}
	lines := json.NewEncoder(out)
	if host.announce != nil {
		err = host.announce(lines, reply.Notice)
	}
	return errors.Join(err, lines.Encode(host.write(p, event.Kind, reply)))
}

// readPayload does not wait for the end of the input, which a host may leave open.
func readPayload(in io.Reader) (p payload, err error) {
	err = json.NewDecoder(textfile.NewReader(io.LimitReader(in, maxPayloadBytes))).Decode(&p)
	// One field of an unforeseen type must not switch verification off.
	if mismatch := (*json.UnmarshalTypeError)(nil); err == nil || errors.As(err, &mismatch) && mismatch.Field != "" {
		return p, nil
	}
	return p, fmt.Errorf("stdin must hold a hook's JSON payload of at most %d MiB: %w", maxPayloadBytes>>20, err)
}
