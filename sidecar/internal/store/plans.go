package store

import (
	"context"
	"errors"
	"time"

	schema "loopllm/shared-schema"
)

// ErrNoPlan means that the store has no plan with that id.
var ErrNoPlan = errors.New("no such plan")

// Plan is a plan's settings and the sum of its nodes.
type Plan struct {
	ID string `json:"id"`
	// Scope is the repository's common git folder, or the root outside a repository.
	Scope    string `json:"scope"`
	Root     string `json:"root"`
	Goal     string `json:"goal"`
	TaskType string `json:"task_type"`
	ModelID  string `json:"model_id"`
	// Kind is the family of tools that made it: "dag" or "plan".
	Kind string `json:"kind"`
	// Pinned means that the agent named the root, so its server's own folder says nothing.
	Pinned bool `json:"pinned,omitempty"`
	// Trees has the working trees that it was worked on in. It is empty outside a repository.
	Trees map[string]PlanTree `json:"trees,omitempty"`

	// Counts and Evidence tally the nodes. The store keeps them.
	Counts   map[schema.NodeState]int `json:"counts"`
	Evidence map[string]int           `json:"evidence"`
	Attempts int                      `json:"attempts"`
	// Merged is the status that the plan was closed with, and MergedTree the tree that last passed as its whole.
	Merged     schema.Status `json:"merged,omitempty"`
	MergedTree string        `json:"merged_tree,omitempty"`

	ConfidenceThreshold float64 `json:"confidence_threshold"`
	// Confidences are the agent's own, of the nodes that it scored last, oldest first.
	Confidences []Confidence `json:"confidences,omitempty"`
	Replans     int          `json:"replans,omitempty"`

	Revision  int       `json:"revision"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt string    `json:"updated_at"`
}

// PlanTree is where a working tree stood when a plan began, and when a node last passed in it.
type PlanTree struct {
	First Moment `json:"first"`
	Last  Moment `json:"last"`
	// Between has the trees that a node moved on from with only some checks, since all of them last passed.
	Between []Moment `json:"between,omitempty"`
}

// Confidence is an agent's opinion of one node.
type Confidence struct {
	Node  string  `json:"node"`
	Value float64 `json:"value"`
}

// PlanReader is a plan whose nodes can be read.
type PlanReader struct {
	Plan
	db querier
}

// PlanWriter is a plan that no other process can change. Edits to its Plan are saved.
type PlanWriter struct {
	PlanReader
	tx reusingTx
}

// AddPlan records a plan with its nodes, unless the store has one with that id.
func (s *Store) AddPlan(ctx context.Context, plan Plan, nodes []Node) (added bool, err error) {
	err = s.writeReusing(ctx, func(ctx context.Context, tx reusingTx) error {
		added, err = addPlan(ctx, tx, plan, nodes)
		return err
	})
	return added && err == nil, err
}

func addPlan(ctx context.Context, tx reusingTx, plan Plan, nodes []Node) (added bool, err error) {
	plan.Counts, plan.Evidence, plan.UpdatedAt = map[schema.NodeState]int{}, map[string]int{}, Timestamp(time.Now())
	for _, node := range nodes {
		plan.tally(node.State, node.Evidence, 1)
	}
	id, err := first(ctx, tx, plainColumn[string], `INSERT INTO plans (id, scope, data, updated_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
		plan.ID, plan.Scope, asJSON(&plan), plan.UpdatedAt)
	if id == nil {
		return false, err
	}
	insert, err := tx.PrepareContext(ctx, `INSERT INTO plan_nodes (plan_id, id, position, state, data) VALUES (?, ?, ?, ?, ?)`) // closed with the transaction
	for i := 0; err == nil && i < len(nodes); i++ {
		_, err = insert.ExecContext(ctx, plan.ID, nodes[i].ID, nodes[i].Position, nodes[i].State, asJSON(&nodes[i]))
	}
	return true, err
}

func (p *Plan) tally(state schema.NodeState, evidence schema.NodeEvidence, by int) {
	p.Counts[state] += by
	if p.Evidence[string(evidence)] += by; evidence == "" || p.Evidence[string(evidence)] == 0 {
		delete(p.Evidence, string(evidence))
	}
}

// Plan returns a plan, or ErrNoPlan.
func (s *Store) Plan(ctx context.Context, id string) (PlanReader, error) {
	return readPlan(ctx, s.reads, id)
}

func readPlan(ctx context.Context, db querier, id string) (PlanReader, error) {
	plan, err := first(ctx, db, jsonColumn[Plan], `SELECT data FROM plans WHERE id = ?`, id)
	if err != nil {
		return PlanReader{}, err
	} else if plan == nil {
		return PlanReader{}, ErrNoPlan
	}
	return PlanReader{*plan, db}, nil
}

// UpdatePlan lets change edit the newest state of a plan, and commits it all or nothing.
func (s *Store) UpdatePlan(ctx context.Context, id string, change func(context.Context, *PlanWriter) error) error {
	return s.writeReusing(ctx, func(ctx context.Context, tx reusingTx) error {
		reader, err := readPlan(ctx, tx, id)
		if err != nil {
			return err
		}
		plan := &PlanWriter{reader, tx}
		plan.Revision, plan.UpdatedAt = plan.Revision+1, Timestamp(time.Now())
		if err := change(ctx, plan); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE plans SET closed = ?, data = ?, updated_at = ? WHERE id = ?`, plan.Merged != "", asJSON(&plan.Plan), plan.UpdatedAt, id)
		return err
	})
}

// AddEpisode records an episode together with the plan's change.
func (w *PlanWriter) AddEpisode(ctx context.Context, episode IndexedEpisode) error {
	return addEpisode(ctx, w.tx, "", episode, w.UpdatedAt)
}

// DeletePlan removes a plan and its nodes. Its episodes and receipts stay.
func (s *Store) DeletePlan(ctx context.Context, id string) error {
	return s.exec(ctx, `DELETE FROM plans WHERE id = ?`, id)
}

// PlanQuery chooses some of a scope's plans.
type PlanQuery struct {
	Scope         string
	OnlyOpen      bool
	Offset, Limit int
}

// Plans lists plans, most recently active first.
func (s *Store) Plans(ctx context.Context, query PlanQuery) ([]PlanReader, error) {
	return list(ctx, s.reads, func(r *PlanReader) []any { r.db = s.reads; return jsonColumn(&r.Plan) },
		`SELECT data FROM plans WHERE scope = ? AND NOT (? AND closed) ORDER BY updated_at DESC, rowid DESC LIMIT ? OFFSET ?`,
		query.Scope, query.OnlyOpen, query.Limit, query.Offset)
}

// CountPlans is how many plans a query has, whatever its offset and limit.
func (s *Store) CountPlans(ctx context.Context, query PlanQuery) (int, error) {
	count, err := first(ctx, s.reads, plainColumn[int], `SELECT count(*) FROM plans WHERE scope = ? AND NOT (? AND closed)`, query.Scope, query.OnlyOpen)
	if err != nil {
		return 0, err
	}
	return *count, nil
}
