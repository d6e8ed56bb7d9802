package store

import (
	"context"
	"database/sql"

	schema "loopllm/shared-schema"
)

// SignedVeto is what a no-ship adds to the store.
type SignedVeto struct {
	Finding  schema.Finding
	Envelope string
}

// AddTreeReview records a review of a working tree's snapshot, with its veto if it has one.
func (s *Store) AddTreeReview(ctx context.Context, root string, review schema.TreeReview, veto SignedVeto) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO tree_reviews (id, root, tree, head, data, receipt) VALUES (?, ?, ?, ?, ?, ?)`,
			review.ID, root, review.Tree, review.Head, asJSON(&review), veto.Envelope)
		if err != nil || veto.Envelope == "" {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO receipts (tree, branch_patch, last_patch, envelope) VALUES (?, '', '', ?)`, review.Tree, veto.Envelope); err != nil {
			return err
		}
		return addFindings(ctx, tx, []schema.Finding{veto.Finding})
	})
}

const reviewsWithWaivers = ` FROM tree_reviews r LEFT JOIN findings f ON f.id = r.data ->> 'veto_id' WHERE `

const isOpenVeto = `receipt != '' AND f.waiver IS NULL`

// treeReviews lists the newest first.
func (s *Store) treeReviews(ctx context.Context, limit int, condition string, args ...any) ([]schema.TreeReview, error) {
	return list(ctx, s.reads, func(r *schema.TreeReview) []any { return []any{asJSON(r), asJSON(&r.Accepted)} },
		`SELECT r.data, coalesce(f.waiver, 'null')`+reviewsWithWaivers+condition+` ORDER BY number DESC LIMIT ?`, append(args, limit)...)
}

func (s *Store) newestTreeReview(ctx context.Context, condition, value string) (*schema.TreeReview, error) {
	reviews, err := s.treeReviews(ctx, 1, condition, value)
	if len(reviews) == 0 {
		return nil, err
	}
	return &reviews[0], err
}

// TreeReview returns a review, or nil.
func (s *Store) TreeReview(ctx context.Context, id string) (*schema.TreeReview, error) {
	return s.newestTreeReview(ctx, `r.id = ?`, id)
}

// LastTreeReview returns the newest review in a working tree, or nil.
func (s *Store) LastTreeReview(ctx context.Context, root string) (*schema.TreeReview, error) {
	return s.newestTreeReview(ctx, `root = ?`, root)
}

// ReviewsOfTree lists a tree's reviews, newest first.
func (s *Store) ReviewsOfTree(ctx context.Context, tree string) ([]schema.TreeReview, error) {
	return s.treeReviews(ctx, -1, `tree = ?`, tree)
}

// ReviewsAlong lists, newest first, the reviews of any of the trees, and of a branch's work on top of any of the commits.
func (s *Store) ReviewsAlong(ctx context.Context, trees []string, branch string, commits []string) ([]schema.TreeReview, error) {
	return s.treeReviews(ctx, -1, `tree IN (SELECT value FROM json_each(?)) OR r.data ->> 'branch' = ? AND head IN (SELECT value FROM json_each(?))`,
		asJSON(&trees), branch, asJSON(&commits))
}

// OpenVetoReceipts returns the receipts of the reviewers' vetoes that nobody has accepted.
func (s *Store) OpenVetoReceipts(ctx context.Context, trees []string) ([]string, error) {
	return list(ctx, s.reads, plainColumn[string],
		`SELECT receipt`+reviewsWithWaivers+isOpenVeto+` AND tree IN (SELECT value FROM json_each(?))`, asJSON(&trees))
}

// Vetoes holds the trees with a reviewer's veto that nobody has accepted.
type Vetoes map[string]bool

// Over is what a recorded status of a tree is worth now, since a veto may come after it.
func (v Vetoes) Over(status schema.Status, tree string) schema.Status {
	if status == schema.Verified && v[tree] {
		return schema.Failed
	}
	return status
}

// Vetoes returns the project's.
func (s *Store) Vetoes(ctx context.Context) (Vetoes, error) { return openVetoes(ctx, s.reads) }

// Vetoes returns those of the plan's project.
func (p PlanReader) Vetoes(ctx context.Context) (Vetoes, error) { return openVetoes(ctx, p.db) }

func openVetoes(ctx context.Context, db querier) (Vetoes, error) {
	trees, err := list(ctx, db, plainColumn[string], `SELECT tree`+reviewsWithWaivers+isOpenVeto)
	vetoes := Vetoes{}
	for _, tree := range trees {
		vetoes[tree] = true
	}
	return vetoes, err
}
