// Package verify is the one path to a verdict: it snapshots the tree, runs the
// checks that the change can affect, and judges the evidence.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// Request says what to verify. Its zero value runs only approved checks and
// waits for them.
type Request struct {
	// Since names the branch or commit that the change left. Default: the default branch.
	Since string
	// Commit is judged in a scratch checkout, in place of the working tree.
	Commit string
	// Terms, if set, are a gate's.
	Terms *Terms
	// Host names the agent host that is asking.
	Host string
	// Start is where the tree stood when a loop began: a second base.
	Start *store.Moment
	// Earlier is work whose tests no base holds, and which are protected all the same.
	Earlier []Work
	// Turn is where it stood when the agent was given the word. The verdict then
	// says what the agent broke since and does not own up to.
	Turn *store.Moment
	// Only names the checks to run. If that leaves any out, the verdict is never verified and has no receipt.
	Only []string
	// Reuse takes a check's last pass on the same tree in place of a run.
	Reuse bool
	// ReuseTrials also takes the last run's replays and trials on the base, if it passed on this tree against the same bases.
	ReuseTrials bool
	// Claim is what the agent says of its work. It can only lower the verdict.
	Claim string
	// Goal and Criteria tell the critic what the change is for.
	Goal     string
	Criteria []string
	// Prompt stands in for Goal, but stays out of the receipt.
	Prompt string
	Critic Critic
	// Unapproved, if set, lets checks run without approval, and is shown them first.
	// It is for a command that a person typed.
	Unapproved func(schema.ConfigReport)
	// Progress is told how the run is going. It may be called after Run has returned.
	Progress func(Progress)
	// Patience, if set, limits how long the caller waits.
	Patience *Patience
	// Unattended, if set, is the tree that was asked about, and the time from
	// which nobody waits. From then on a newer tree ends the run with ErrOvertaken.
	Unattended *store.Moment
}

// Progress is the state of the check that is running.
type Progress struct {
	Doing string
	// Check is empty between checks.
	Check                   string
	Number, Total           int
	Passed, Failed, Skipped int
}

func (p Progress) String() string {
	if p.Check == "" {
		return p.Doing
	}
	text := fmt.Sprintf("%s %s (%d of %d)", p.Doing, p.Check, p.Number, p.Total)
	if p.Passed+p.Failed+p.Skipped > 0 {
		text += fmt.Sprintf(": %d passed, %d failed", p.Passed, p.Failed)
	}
	return text
}

const maxTextBytes = 2 << 20

// insideVariable lists the roots being verified, one to a line, in the environment of their checks.
const insideVariable = "LOOPLLM_VERIFYING"

func rootsBeingVerified() []string { return strings.Split(os.Getenv(insideVariable), "\n") }

// Inside reports whether this process was started by one of a working tree's checks.
func Inside(root string) bool { return slices.Contains(rootsBeingVerified(), root) }

// insideOf adds roots to those of the runs above this process, none of which a check may verify again.
func insideOf(roots ...string) string {
	return insideVariable + "=" + strings.Join(append(rootsBeingVerified(), roots...), "\n")
}

type verification struct {
	ws      *workspace.Workspace
	request Request
	// commit is the request's, resolved.
	commit string
	policy Policy
	tree   *workingTree
	// recent holds the working tree's last verdicts, newest first.
	recent  []store.RecordedVerdict
	levels  map[string]schema.Severity
	waivers map[string]*schema.Waiver
	// ignored is what git ignored when the rules looked.
	ignored []string
	// cameBack means that the caller was told "still running" before.
	cameBack bool
	// facts are the receipt's, as far as the judged plan gives them.
	facts schema.Receipt
	// following is the tree that an unattended run is on.
	following atomic.Pointer[string]
}

// Run gives and records the verdict on a workspace's tree.
func Run(ctx context.Context, ws *workspace.Workspace, request Request) (schema.Verdict, error) {
	if err := ws.NeedRepo(); err != nil {
		return schema.Verdict{}, err
	}
	if Inside(ws.Root) {
		return schema.Verdict{}, errors.New("a check cannot verify the tree that it is checking; remove that call from the check")
	}
	if len(request.Claim)+len(request.Goal) > maxTextBytes {
		return schema.Verdict{}, errors.New("the claim and the goal are over 2 MiB together")
	}
	if request.Progress == nil {
		request.Progress = func(Progress) {}
	}
	v := &verification{ws: ws, request: request}
	var err error
	if request.Commit != "" {
		if v.commit, err = ws.Repo.Commit(ctx, request.Commit); err != nil {
			return schema.Verdict{}, err
		}
	}
	if v.tree, err = openTree(ws); err != nil {
		return schema.Verdict{}, err
	}
	if v.policy, err = v.readPolicy(ctx); err != nil {
		return schema.Verdict{}, err
	}
	if err := KnownChecks(request.Only, checkNames(v.policy.Checks)); err != nil {
		return schema.Verdict{}, err
	}
	if v.policy.Approval == nil && request.Unapproved != nil {
		request.Unapproved(v.policy.Report())
	}
	if v.recent, err = ws.Store.RecentVerdicts(ctx, ws.Root, rememberedVerdicts); err != nil {
		return schema.Verdict{}, err
	}
	v.request.Start = cmp.Or(v.unsettledStart(), request.Start)
	v.levels = v.policy.levels()
	if request.Terms != nil {
		v.waivers = request.Terms.Waivers
	} else if v.waivers, err = ws.Store.Waivers(ctx); err != nil {
		return schema.Verdict{}, err
	}
	verdict, err := v.await(ctx)
	if err != nil {
		return schema.Verdict{}, err
	}
	return verdict, v.record(ctx, verdict)
}

func (v *verification) mayRun() bool { return v.policy.Approval != nil || v.request.Unapproved != nil }
