package main

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

// hooked fires Claude Code's hooks in a repository.
type hooked struct {
	ctx   context.Context
	lab   *lab
	repo  *repository
	flags []string
}

func (h hooked) fire(event string) (time.Duration, string, error) {
	payload, _ := json.Marshal(object{
		"hook_event_name": event, "session_id": "bench", "cwd": h.repo.root, "prompt": "Fix the totals", "last_assistant_message": "Done, all checks pass.",
	}) // strings cannot fail
	cmd := command(h.ctx, h.repo.root, h.lab.binary, append([]string{"hook"}, h.flags...)...)
	cmd.Stdin = strings.NewReader(string(payload))
	done, err := execute(cmd)
	return done.took, strings.TrimSpace(done.stdout), err
}

// silent times a hook that has nothing to say.
func (h hooked) silent(event string) (reading, error) {
	duration, reply, err := h.fire(event)
	if err != nil {
		return nil, err
	}
	return took(duration), expect(reply == "{}", "an empty reply", reply)
}

func promptHook(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error) {
	return compare(func() (reading, error) { return hooked{ctx: ctx, lab: l, repo: repo}.silent("UserPromptSubmit") })
}

// idleStop ends a turn that changed nothing, in a store of 100,000 episodes.
func idleStop(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error) {
	db, err := l.largeMemory(ctx)
	if err != nil {
		return comparison{}, err
	}
	h := hooked{ctx, l, repo, []string{"--db", db}}
	return compare(func() (reading, error) {
		if _, err := h.silent("UserPromptSubmit"); err != nil {
			return nil, err
		}
		return h.silent("Stop")
	})
}

func verifyingStop(ctx context.Context, l *lab, repo *repository, compare compareWithFloor) (comparison, error) {
	h := hooked{ctx: ctx, lab: l, repo: repo}
	if _, err := h.silent("UserPromptSubmit"); err != nil {
		return comparison{}, err
	}
	return compare(func() (reading, error) {
		duration, reply, err := h.fire("Stop")
		if err != nil {
			return nil, err
		}
		return took(duration), expect(strings.Contains(reply, "verified.") && strings.Contains(reply, repo.tree[:10]), "a receipt for tree "+repo.tree, reply)
	})
}
