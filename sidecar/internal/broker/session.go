package broker

import (
	"cmp"
	"context"
	"slices"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/confine"
	"loopllm/sidecar/internal/broker/policy"
	"loopllm/sidecar/internal/store"
)

// What a workspace can do.
const (
	canRead   = "read"
	canWrite  = "write"
	canCheck  = "check"
	canReview = "review"
)

func capabilities(mode schema.BrokerMode, rules *policy.Rules) []string {
	can := []string{canRead}
	if mode == schema.BrokerReview {
		can = append(can, canReview)
	}
	if mode == schema.BrokerCode && len(rules.Write.Include) > 0 {
		can = append(can, canWrite)
	}
	if mode == schema.BrokerCode && len(rules.Checks) > 0 {
		can = append(can, canCheck)
	}
	return can
}

// session is one call of a client that has shown a live token.
type session struct {
	*checkout
	broker *Broker
	token  string
	lease  store.Lease
	scope  schema.BrokerScope
	// files is the snapshot in the review mode, and otherwise what is in dir.
	files view
	dir   *confine.Dir
	line  *entry
}

// inWorkspace authorises, runs and records a call.
func inWorkspace[T any](ctx context.Context, b *Broker, tool, token, need string, work func(*session) (T, error)) (result T, err error) {
	s := &session{broker: b, token: token, line: &entry{Tool: tool}}
	if err = s.begin(ctx, need); err == nil {
		result, err = work(s)
	}
	if s.dir != nil {
		s.dir.Close()
	}
	return result, b.answer(*s.line, err)
}

func (s *session) begin(ctx context.Context, need string) (err error) {
	if s.lease, err = s.broker.leaseOf(ctx, s.broker.catalog.Records, s.token); err != nil {
		return err
	}
	s.scope = scopeOf(s.lease)
	s.line.BrokerScope = &s.scope
	if err := checkAlive(s.lease); err != nil {
		return err
	}
	if s.checkout, err = s.broker.checkoutOf(ctx, s.lease); err != nil {
		return err
	} else if !slices.Contains(capabilities(s.lease.Mode, s.rules), need) {
		return lacking(s.lease.Mode, need)
	}
	if s.lease.Mode == schema.BrokerReview {
		s.files = frozen{s.checkout}
		return s.thaw(ctx, s.broker.catalog.Records)
	}
	if s.dir, err = confine.Open(s.ws.Root); err != nil {
		return errCheckoutGone
	}
	s.files = live{s.checkout, s.dir}
	return nil
}

func lacking(mode schema.BrokerMode, need string) error {
	switch {
	case need == canReview:
		return refuse("this workspace is in the %s mode, and only the review mode can submit a review", mode)
	case mode != schema.BrokerCode:
		return refuse("this workspace is in the %s mode, which is read-only", mode)
	case need == canCheck:
		return refusal("the repository's policy names no checks, so run_tests is off")
	}
	return refusal("the repository's policy is read-only")
}

// exclusively runs work while no authority can change, if the token is still alive by then.
func (s *session) exclusively(ctx context.Context, work func(store.Records) error) error {
	return s.broker.catalog.Update(ctx, func(records store.Records) error {
		lease, err := s.broker.leaseOf(ctx, records, s.token)
		if err = cmp.Or(err, checkAlive(lease)); err != nil {
			return err
		}
		return work(records)
	})
}

func (b *Broker) leaseOf(ctx context.Context, records store.Records, token string) (store.Lease, error) {
	const unknown = refusal("the workspace_token is not valid; call workspace_open")
	id, genuine := b.unseal(tokenKind, "", token)
	if !genuine {
		return store.Lease{}, unknown
	}
	lease, err := records.Lease(ctx, id)
	if lease == nil {
		return store.Lease{}, cmp.Or[error](err, unknown)
	}
	return *lease, nil
}

func checkAlive(lease store.Lease) error {
	if lease.ExpiresAt <= store.Timestamp(time.Now()) {
		lease.Ended = cmp.Or(lease.Ended, "it has expired")
	}
	if lease.Ended != "" {
		return refuse("the workspace_token is no longer valid: %s; call workspace_open with a new request_id", lease.Ended)
	}
	return nil
}

func scopeOf(lease store.Lease) schema.BrokerScope {
	return schema.BrokerScope{
		WorkspaceID: lease.ID, RepositoryID: lease.Repository.ID, TaskID: lease.Task.TaskID,
		RegistrationEpoch: lease.Repository.Epoch, BindingEpoch: lease.Task.BindingEpoch, PhaseEpoch: lease.Task.PhaseEpoch,
		PolicyDigest: lease.Repository.Policy, Phase: lease.Task.Phase, Mode: lease.Mode,
	}
}
