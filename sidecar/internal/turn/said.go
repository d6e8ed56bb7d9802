package turn

import (
	"context"
	"strings"
	"time"

	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
)

const (
	keptSaidBytes = 256 << 10
	// wordsWait is how far a transcript or a response hook may lag behind the stop.
	wordsWait = 3 * time.Second
	wordsPoll = 20 * time.Millisecond
)

func (v visit) response(ctx context.Context) error {
	said, _ := v.Said(time.Time{})
	return v.update(ctx, func(turn *store.Turn) { turn.Response = lastWords(said) })
}

// lastSaid gives the words that this stop is judged by, and how much of a cumulative text has been heard.
// Without any, the turn is still judged by what it broke.
func (v visit) lastSaid(ctx context.Context, turn store.Turn) (said string, heard int, err error) {
	since, until := spokenTo(turn), time.Now().Add(min(wordsWait, time.Until(v.Deadline)/4))
	for err == nil && turn.Response == "" {
		var pending bool
		if said, pending = v.Said(since); !pending || time.Now().After(until) {
			if heard = len(said); v.Cumulative && v.Continued && turn.Heard <= heard {
				said = said[turn.Heard:]
			}
			return lastWords(said), heard, nil
		}
		time.Sleep(wordsPoll)
		turn, err = v.ws.Store.Turn(ctx, v.ws.Root, v.Conversation)
	}
	return turn.Response, 0, err
}

// spokenTo is when the agent was last prompted or sent back.
func spokenTo(turn store.Turn) (at time.Time) {
	if turn.Start != nil {
		at = turn.Start.At
	}
	if turn.LastStop != nil && turn.LastStop.Answered.After(at) {
		at = turn.LastStop.Answered
	}
	return at
}

// lastWords keeps the end of a long text, where the summary is.
func lastWords(text string) string {
	return secret.Redact(strings.ToValidUTF8(text[max(0, len(text)-keptSaidBytes):], ""))
}
