// Package turn judges an agent's turn for a host's hooks: it records the tree when
// the agent is given the word, and decides whether the agent may stop.
package turn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Kind is which hook fired.
type Kind string

// The hooks that matter.
const (
	// Start opens or resumes a conversation, for a host that may have no prompt hook.
	Start Kind = "start"
	// Prompt gives the agent the word.
	Prompt Kind = "prompt"
	// Response carries the agent's words, for a host whose stop does not.
	Response Kind = "response"
	Stop     Kind = "stop"
)

// Event is one firing of a hook, whatever its host.
type Event struct {
	Kind Kind
	Host string
	// Copy tells apart the hooks that one host fires for the same stop.
	Copy         string
	Conversation string
	// Folders are where the agent may have worked.
	Folders       []string
	Model, Prompt string
	// Said gives the agent's last words, spoken after a given time. It is called only when they
	// are needed, and again for a short while as long as it says that they may yet come.
	Said func(since time.Time) (words string, pending bool)
	// Cumulative means that Said repeats what was said before a block.
	Cumulative bool
	// Continued marks a stop after some hook's block, or a prompt that starts no new turn.
	Continued bool
	// Echoes means that the host passes the reason of a block to the prompt hook.
	Echoes bool
	// Waiting marks a stop while the agent's work goes on in the background.
	Waiting bool
	// Unstoppable means that the host cannot send the agent back.
	Unstoppable bool
	// Arrived is when the hook fired, and Deadline when it must have answered.
	Arrived, Deadline time.Time
}

// Reply is the answer to an event. Its zero value says nothing.
type Reply struct {
	// Block, if set, sends the agent back with this reason.
	Block string
	// Notice is for the user, and Context for the agent.
	Notice, Context string
}

// Hooks answers events.
type Hooks struct {
	Finder *workspace.Finder
	// Worker is the arguments that make this program call Work with three more.
	Worker []string
}

// visit is an event in one working tree.
type visit struct {
	Event
	ws     *workspace.Workspace
	worker []string
}

// Handle answers an event in each of its folders that has approved checks.
// A failure of ours never blocks the agent: the user is told that nothing was verified.
func (h Hooks) Handle(ctx context.Context, event Event) Reply {
	if os.Getenv(llm.InsideCriticVariable) == "1" || !slices.Contains([]Kind{Start, Prompt, Response, Stop}, event.Kind) {
		return Reply{}
	}
	places, unread := h.approvedPlaces(ctx, event.Folders)
	replies := make([]Reply, len(places))
	var visits sync.WaitGroup
	for i, place := range places {
		visits.Go(func() {
			var err error
			if replies[i], err = h.handleIn(ctx, place, event); err != nil && event.Kind == Stop {
				replies[i] = Reply{Notice: Unverified(workspace.Explain(err).Error())}
			}
		})
	}
	visits.Wait()
	if unread != nil && event.Kind == Stop {
		replies = append(replies, Reply{Notice: Unverified(workspace.Explain(unread).Error())})
	}
	return merge(replies)
}

// approvedPlaces also says why it could not read a project that seems to be set up.
func (h Hooks) approvedPlaces(ctx context.Context, folders []string) (places []workspace.Place, unread error) {
	for i, folder := range folders {
		if folder == "" || slices.Contains(folders[:i], folder) {
			continue
		}
		place, err := h.Finder.Locate(ctx, folder)
		if err != nil && config.Above(folder) {
			unread = err
		}
		// A hook that a check fires would wait for the run that it is part of.
		if err != nil || place.Repo == nil || verify.Inside(place.Root) || slices.ContainsFunc(places, func(known workspace.Place) bool { return known.Root == place.Root }) {
			continue
		}
		// A damaged approval is kept, so that the user hears of it.
		if approval, err := place.Home.Approval(place.Repo.CommonDir); approval != nil || err != nil {
			places = append(places, place)
		}
	}
	return places, unread
}

func (h Hooks) handleIn(ctx context.Context, place workspace.Place, event Event) (_ Reply, err error) {
	// A panic would exit with code 2, which hosts take for a block.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	ws, err := h.Finder.Enter(ctx, place)
	if err != nil {
		return Reply{}, err
	}
	v := visit{Event: event, ws: ws, worker: h.Worker}
	pause, err := ws.Store.Pause(ctx)
	if err = errors.Join(err, ws.Store.Consult(ctx, ws.Root, event.Host, string(event.Kind)+" hook")); err != nil {
		return Reply{}, err
	}
	switch {
	case pause != nil:
		return Reply{}, v.forget(ctx)
	case event.Kind == Start:
		return Reply{}, v.start(ctx)
	case event.Kind == Prompt:
		return v.prompt(ctx)
	case event.Kind == Response:
		return Reply{}, v.response(ctx)
	}
	reply, err := v.stop(ctx)
	if v.Waiting {
		err = errors.Join(err, v.update(ctx, func(turn *store.Turn) { turn.Waiting = true }))
	}
	return reply, err
}

func merge(replies []Reply) (merged Reply) {
	join := func(a, b string) string { return strings.TrimSpace(a + "\n" + b) }
	for _, each := range replies {
		merged = Reply{Block: join(merged.Block, each.Block), Notice: join(merged.Notice, each.Notice), Context: join(merged.Context, each.Context)}
	}
	return merged
}
