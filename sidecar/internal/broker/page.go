package broker

import (
	"fmt"
	"time"
	"unicode/utf8"

	schema "loopllm/shared-schema"
)

// envelopeBytes is the part of a page that is kept for the fields around its content.
const envelopeBytes = 4 << 10

func (s *session) room() int { return s.rules.Limits.PageBytes - envelopeBytes }

// sequence is something that is read in pages.
type sequence struct {
	*session
	// subject names the tool and its arguments, and digest the content behind them.
	subject, digest string
}

// place is where a page starts. Only a search has a line.
type place struct{ offset, line int }

func (q sequence) use() string { return q.lease.ID + q.subject }

// start reads a cursor. None is the beginning.
func (q sequence) start(cursor string) (at place, err error) {
	if cursor == "" {
		return at, nil
	}
	text, genuine := q.broker.unseal(cursorKind, q.use(), cursor)
	var issued int64
	var digest string
	if _, err := fmt.Sscanf(text, "%d-%d-%d-%s", &at.offset, &at.line, &issued, &digest); err != nil || !genuine {
		return at, refusal("the cursor is not from this workspace, tool and arguments; start again without it")
	} else if digest != q.digest[:16] || time.Since(time.Unix(issued, 0)) > time.Duration(q.rules.Limits.CursorTTLHours)*time.Hour {
		return at, refusal("the cursor is stale: what it points into has changed, or it is too old; start again without it")
	}
	return at, nil
}

// end closes a page, after which more may follow from a place.
func (q sequence) end(more bool, next place) schema.BrokerPage {
	if !more {
		return schema.BrokerPage{Complete: true}
	}
	text := fmt.Sprintf("%d-%d-%d-%.16s", next.offset, next.line, time.Now().Unix(), q.digest)
	return schema.BrokerPage{NextCursor: q.broker.seal(cursorKind, q.use(), text), Truncated: true}
}

// jsonCost is how many bytes a character takes in a JSON string, at most.
func jsonCost(r rune) int {
	switch {
	case r == '"' || r == '\\' || r == '\n' || r == '\t' || r == '\r':
		return 2
	case r < ' ' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError:
		return 6
	}
	return utf8.RuneLen(r)
}

func jsonBytes(text string) (total int) {
	for _, r := range text {
		total += jsonCost(r)
	}
	return total
}

// leading is as many whole lines of a text as fit. A line that cannot fit is cut between two characters.
func leading(text string, room, lines int) string {
	whole := 0
	for i, r := range text {
		if room -= jsonCost(r); room < 0 {
			if whole == 0 {
				return text[:i]
			}
			return text[:whole]
		}
		if r == '\n' {
			if whole, lines = i+1, lines-1; lines == 0 {
				return text[:whole]
			}
		}
	}
	return text
}
