package store

import (
	"context"
	"errors"
	"fmt"

	schema "loopllm/shared-schema"
)

// ErrNoNode means that a plan has no node with that id.
var ErrNoNode = errors.New("unknown node")

// Node is one part of a plan.
type Node struct {
	// NodeSpec has its defaults filled in, and its dependencies by id.
	schema.PlanTaskSpec
	Position   int      `json:"position"`
	Dependents []string `json:"dependents,omitempty"`
	// Waiting counts the dependencies that have neither passed nor been skipped.
	Waiting int `json:"waiting,omitempty"`

	State schema.NodeState `json:"-"`
	// Claim is zero unless the node is running.
	Claim Claim `json:"-"`
	// Root is the working tree where its holder last submitted it.
	Root string `json:"root,omitempty"`
	// Attempts are those since the plan began, or since a person last granted more.
	Attempts     []StepMark          `json:"attempts,omitempty"`
	Deficiencies []string            `json:"deficiencies,omitempty"`
	Evidence     schema.NodeEvidence `json:"evidence,omitempty"`
	SkipReason   string              `json:"skip_reason,omitempty"`

	// These are the agent's own opinion.
	PromptScore *float64 `json:"prompt_score,omitempty"`
	OutputScore *float64 `json:"output_score,omitempty"`
	Replans     int      `json:"replans,omitempty"`
}

// Claim says who works on a node.
type Claim struct {
	// Process is the lock file that the agent's server holds while it lives.
	Process string
	// Agent tells apart the agents of one server.
	Agent string
	At    string
}

// ClaimedNode is a running node's id and claim.
type ClaimedNode struct {
	ID string
	Claim
}

const selectNodes = `SELECT data, state, process, agent, claimed_at FROM plan_nodes WHERE plan_id = ? AND `

func nodeFields(n *Node) []any {
	return []any{asJSON(n), &n.State, &n.Claim.Process, &n.Claim.Agent, &n.Claim.At}
}

// Node returns a node, or an error that names it.
func (r PlanReader) Node(ctx context.Context, id string) (Node, error) {
	node, err := first(ctx, r.db, nodeFields, selectNodes+`id = ?`, r.ID, id)
	if err != nil {
		return Node{}, err
	} else if node == nil {
		return Node{}, fmt.Errorf("%w %.100q: plan %s has no such id", ErrNoNode, id, r.ID)
	}
	return *node, nil
}

// Nodes returns nodes in dependency order, from a position on.
func (r PlanReader) Nodes(ctx context.Context, from, limit int) ([]Node, error) {
	return list(ctx, r.db, nodeFields, selectNodes+`position >= ? ORDER BY position LIMIT ?`, r.ID, from, limit)
}

// InState returns the first nodes that have a state.
func (r PlanReader) InState(ctx context.Context, state schema.NodeState, limit int) ([]Node, error) {
	if r.Counts[state] == 0 {
		return nil, nil
	}
	return list(ctx, r.db, nodeFields, selectNodes+`state = ? ORDER BY position LIMIT ?`, r.ID, state, limit)
}

// Claims lists the running nodes in order.
func (r PlanReader) Claims(ctx context.Context) ([]ClaimedNode, error) {
	return list(ctx, r.db, func(c *ClaimedNode) []any { return []any{&c.ID, &c.Process, &c.Agent, &c.At} },
		`SELECT id, process, agent, claimed_at FROM plan_nodes WHERE plan_id = ? AND state = ? ORDER BY position`, r.ID, schema.NodeRunning)
}

// Outputs returns the first characters of what each of the nodes passed with, by id.
func (r PlanReader) Outputs(ctx context.Context, ids []string, characters int) (map[string]string, error) {
	outputs := map[string]string{}
	if len(ids) == 0 {
		return outputs, nil
	}
	rows, err := list(ctx, r.db, func(row *[2]string) []any { return []any{&row[0], &row[1]} },
		`SELECT plan_nodes.id, substr(output, 1, ?) FROM json_each(?) CROSS JOIN plan_nodes ON plan_id = ? AND plan_nodes.id = value`, characters, asJSON(&ids), r.ID)
	for _, row := range rows {
		outputs[row[0]] = row[1]
	}
	return outputs, err
}

// Setbacks returns the first attempts that did not pass: a node's, or with "" any node's.
func (r PlanReader) Setbacks(ctx context.Context, node string, limit int) ([]Step, error) {
	return list(ctx, r.db, jsonColumn[Step], `SELECT data FROM plan_setbacks WHERE plan_id = ?1 AND ?2 IN ('', node_id) ORDER BY rowid LIMIT ?3`, r.ID, node, limit)
}

// Edit saves a change to a node that this writer has read, and keeps the plan's tallies.
func (w *PlanWriter) Edit(ctx context.Context, node *Node, change func()) error {
	w.tally(node.State, node.Evidence, -1)
	change()
	if node.State != schema.NodeRunning {
		node.Claim = Claim{}
	}
	w.tally(node.State, node.Evidence, 1)
	_, err := w.tx.ExecContext(ctx, `UPDATE plan_nodes SET state = ?, process = ?, agent = ?, claimed_at = ?, data = ? WHERE plan_id = ? AND id = ?`,
		node.State, node.Claim.Process, node.Claim.Agent, node.Claim.At, asJSON(node), w.ID, node.ID)
	return err
}

// SaveOutput records what a node passed with.
func (w *PlanWriter) SaveOutput(ctx context.Context, node, output string) error {
	_, err := w.tx.ExecContext(ctx, `UPDATE plan_nodes SET output = ? WHERE plan_id = ? AND id = ?`, output, w.ID, node)
	return err
}

// AddSetback records an attempt that did not pass.
func (w *PlanWriter) AddSetback(ctx context.Context, node string, step Step) error {
	_, err := w.tx.ExecContext(ctx, `INSERT INTO plan_setbacks VALUES (?, ?, ?)`, w.ID, node, asJSON(&step))
	return err
}
