package plan

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
)

// A claim names its process's presence, so a killed agent's nodes are free at once.
// The lease is for an agent that dies while its server lives.
const lease = 2 * time.Hour

// newClaim is a claim by one of this process's agents, as of now.
func (e *Engine) newClaim(agent string) (store.Claim, error) {
	if len(agent) > maxNameBytes {
		return store.Claim{}, errors.New("agent is over 100 bytes")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.alive == nil {
		folder := filepath.Join(string(e.finder.Home()), "agents")
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return store.Claim{}, err
		}
		removeDead(folder)
		alive, err := project.Announce(filepath.Join(folder, rand.Text()))
		if err != nil {
			return store.Claim{}, err
		}
		e.alive = alive
	}
	return store.Claim{Process: e.alive.Path(), Agent: agent, At: store.Timestamp(time.Now())}, nil
}

// process is "" until this process has made a claim.
func (e *Engine) process() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.alive == nil {
		return ""
	}
	return e.alive.Path()
}

// Close ends this process's claims.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.alive == nil {
		return nil
	}
	return e.alive.Close()
}

// removeDead spares a new file, whose process may be about to lock it. What it cannot remove does no harm.
func removeDead(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute && project.IsGone(path) {
			_ = os.Remove(path)
		}
	}
}

// lapses tells the claims that hold no more. It probes each process once.
func lapses() func(store.Claim) bool {
	expiry, dead := store.Timestamp(time.Now().Add(-lease)), map[string]bool{}
	return func(claim store.Claim) bool {
		if _, probed := dead[claim.Process]; !probed {
			dead[claim.Process] = project.IsGone(claim.Process)
		}
		return dead[claim.Process] || claim.At < expiry
	}
}

// sweep makes the nodes of lapsed claims ready again, and returns the ids that a claimant holds already.
func sweep(ctx context.Context, plan *store.PlanWriter, by store.Claim) (held []string, _ error) {
	claims, err := plan.Claims(ctx)
	if err != nil {
		return nil, err
	}
	lapsed := lapses()
	for _, each := range claims {
		if each.Process == by.Process && each.Agent == by.Agent {
			held = append(held, each.ID)
		} else if lapsed(each.Claim) {
			node, err := plan.Node(ctx, each.ID)
			if err != nil {
				return nil, err
			}
			if err := plan.Edit(ctx, &node, func() { node.State, node.Root = schema.NodeReady, "" }); err != nil {
				return nil, err
			}
		}
	}
	return held, nil
}

func take(ctx context.Context, plan *store.PlanWriter, node *store.Node, by store.Claim) error {
	return plan.Edit(ctx, node, func() { node.State, node.Claim = schema.NodeRunning, by })
}

// available lists the first nodes that an unnamed agent of this process would be given.
func (e *Engine) available(ctx context.Context, plan store.PlanReader) ([]string, error) {
	claims, err := plan.Claims(ctx)
	if err != nil {
		return nil, err
	}
	ids, lapsed, own := []string{}, lapses(), e.process()
	for _, each := range claims {
		if each.Process == own && each.Agent == "" || lapsed(each.Claim) {
			ids = append(ids, each.ID)
		}
	}
	ready, err := plan.InState(ctx, schema.NodeReady, listed)
	for _, node := range ready {
		ids = append(ids, node.ID)
	}
	return head(ids, listed), err
}
