package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	schema "loopllm/shared-schema"
)

// Turn is what the hooks remember of one conversation in one working tree.
type Turn struct {
	// Start is where the tree stood when the agent was last given the word, or let go.
	Start *Moment `json:"start,omitempty"`
	Goal  string  `json:"goal,omitempty"`
	// Prompted means that a prompt hook has fired in this conversation.
	Prompted bool `json:"prompted,omitempty"`
	// Open means that the agent has not been let go since its last prompt.
	Open bool `json:"open,omitempty"`
	// Carried means that a prompt or a block came in the middle of work, so a claim is checked even on the starting tree.
	Carried bool `json:"carried,omitempty"`
	// Waiting means that work went on behind the last stop, so what changes before the next prompt is the agent's too.
	Waiting bool   `json:"waiting,omitempty"`
	LoopID  string `json:"loop_id,omitempty"`

	// Response is the agent's last words, from a host that sends them ahead of the stop.
	Response string `json:"response,omitempty"`
	// Heard is how many bytes of a cumulative response have been judged.
	Heard int `json:"heard,omitempty"`

	// Blocks counts this turn's, and BlockedTrees holds the conversation's newest.
	Blocks       int      `json:"blocks,omitempty"`
	BlockedTrees []string `json:"blocked_trees,omitempty"`
	AskedReview  bool     `json:"asked_review,omitempty"`
	// Echo means that the host is about to pass the reason of a block off as a prompt.
	Echo bool `json:"echo,omitempty"`

	LastStop *Stop `json:"last_stop,omitempty"`
	// Job is the verdict that is being worked out, or has not been reported yet.
	Job *Job `json:"job,omitempty"`
}

// Stop is a stop hook that has been answered.
type Stop struct {
	Tree      string    `json:"tree"`
	Copy      string    `json:"copy"`
	Continued bool      `json:"continued,omitempty"`
	Answered  time.Time `json:"answered"`
}

// Job is a stop's verdict, which a process of its own works out.
type Job struct {
	ID     string `json:"id"`
	Host   string `json:"host"`
	Model  string `json:"model,omitempty"`
	Goal   string `json:"goal,omitempty"`
	LoopID string `json:"loop_id,omitempty"`
	Said   string `json:"said,omitempty"`
	Start  Moment `json:"start"`
	Tree   string `json:"tree"`
	// Until is when the hook stops waiting.
	Until time.Time `json:"until"`
	// Abandoned means that no hook waits for it any more.
	Abandoned bool `json:"abandoned,omitempty"`

	// One of these is set when it has ended.
	Verdict *schema.Verdict `json:"verdict,omitempty"`
	Problem string          `json:"problem,omitempty"`
}

// Turn returns a conversation's state, which is zero if it is new.
func (s *Store) Turn(ctx context.Context, root, conversation string) (Turn, error) {
	return readTurn(ctx, s.reads, root, conversation)
}

func readTurn(ctx context.Context, db querier, root, conversation string) (Turn, error) {
	turn, err := first(ctx, db, jsonColumn[Turn], `SELECT data FROM turns WHERE root = ? AND conversation = ?`, root, conversation)
	return *cmp.Or(turn, &Turn{}), err
}

// UpdateTurn lets change edit the newest state of a conversation while no other process can.
func (s *Store) UpdateTurn(ctx context.Context, root, conversation string, change func(*Turn)) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		turn, err := readTurn(ctx, tx, root, conversation)
		if err != nil {
			return err
		}
		change(&turn)
		_, err = tx.ExecContext(ctx, `REPLACE INTO turns (root, conversation, data, updated_at) VALUES (?, ?, ?, ?)`,
			root, conversation, asJSON(&turn), Timestamp(time.Now()))
		return err
	})
}

// Consult records that an agent has come to us just now.
func (s *Store) Consult(ctx context.Context, root, host, via string) error {
	return s.exec(ctx, `REPLACE INTO consultations (root, host, via, at) VALUES (?, ?, ?, ?)`, root, host, via, Timestamp(time.Now()))
}

// Consultations returns the last of each kind in a working tree, newest first.
func (s *Store) Consultations(ctx context.Context, root string) ([]schema.Consultation, error) {
	return list(ctx, s.reads, func(c *schema.Consultation) []any { return []any{&c.Host, &c.Via, &c.At} },
		`SELECT host, via, at FROM consultations WHERE root = ? ORDER BY at DESC`, root)
}
