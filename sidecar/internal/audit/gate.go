package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/scratch"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// GateRequest is what CI demands of a branch.
type GateRequest struct {
	Since string
	// Artifact is an audit file that must exist. Default: the repository's, if it has one.
	Artifact                             string
	MinScore                             *float64
	RequireVerified, AllowRebased, Rerun bool
	Progress                             func(verify.Progress)
	// Local, if set, finds this machine's store, for the vetoes that have not been exported yet.
	Local *workspace.Finder
}

// Gate judges the commits of the repository at dir. It needs no store or key of the user's.
func Gate(ctx context.Context, dir string, request GateRequest) (schema.Gate, error) {
	minScore := *cmp.Or(request.MinScore, new(0.0))
	if !(minScore >= 0 && minScore <= 1) {
		return schema.Gate{}, errors.New("the minimum score must be from 0 to 1")
	}
	home, err := os.MkdirTemp("", "loopllm-gate-")
	if err != nil {
		return schema.Gate{}, err
	}
	defer func() { _ = scratch.Remove(home) }() // the system clears its temporary folder
	finder := workspace.NewFinderAt(home)
	defer finder.Close()
	place, err := finder.Locate(ctx, dir)
	if err = cmp.Or(err, place.NeedRepo()); err != nil {
		return schema.Gate{}, err
	}
	c, err := gateCoverer(ctx, place, request, minScore)
	if err != nil {
		return schema.Gate{}, err
	}

	gate := schema.Gate{
		Result: schema.GateFail, Audit: c.report(request.Since), Enrolled: c.terms.enrolled(),
		Enforced: request.RequireVerified || request.MinScore != nil || request.Rerun,
	}
	if gate.Warning, err = c.signersEdit(ctx); err != nil {
		return schema.Gate{}, err
	}
	switch {
	case request.Rerun && len(c.terms.config.Checks) > 0:
		err = rerun(ctx, finder, place, c, request, &gate)
	case !gate.Enrolled:
		gate.Summary = fmt.Sprintf("The base is not enrolled: at %.10s, %s lists no checks or no signers. Run `loopllm init`, "+
			"let it list your key, and land that file on the base branch.", c.span.since, config.FileName)
	default:
		gate.Result, gate.Summary = conclude(gate.Commits)
	}
	return gate, err
}

func gateCoverer(ctx context.Context, place workspace.Place, request GateRequest, minScore float64) (*coverer, error) {
	objects, err := place.Repo.Objects(place.Project.Snapshots(place.Repo.CommonDir))
	if err != nil {
		return nil, err
	}
	head, err := place.Repo.Commit(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	since, err := resolveBase(ctx, place.Repo, request.Since, head)
	if err != nil {
		return nil, err
	}
	branch, err := proposedHead(ctx, place.Repo, objects, since, head)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, shallowFix)
	}
	envelopes, err := readArtifact(place.Root, request.Artifact)
	if err != nil {
		return nil, err
	}
	coverUpTo := func(head string) (*coverer, error) {
		c, err := newCoverer(ctx, place.Repo, objects, since, []string{head}, 0)
		if err != nil {
			return nil, err
		}
		c.shelf.add(ctx, envelopes...)
		c.shelf.add(ctx, localVetoes(ctx, request.Local, place.Root, c.span.trees())...)
		c.terms.minScore, c.terms.allowRebased = minScore, request.AllowRebased
		return c, c.cover(ctx)
	}
	c, err := coverUpTo(branch)
	if err != nil || branch == head || c.covered() {
		return c, err
	}
	// The merge may be a person's own, and verified.
	if whole, err := coverUpTo(head); err != nil || whole.covered() {
		return whole, err
	}
	return c, nil
}

// proposedHead sees through the merge that a forge checks out for a pull request:
// one of the branch into the base that adds nothing of its own.
func proposedHead(ctx context.Context, repo *git.Repo, objects *git.Objects, since, head string) (string, error) {
	newest, err := repo.Log(ctx, 1, head)
	if err != nil || len(newest[0].Parents) != 2 {
		return head, err
	}
	target, branch := newest[0].Parents[0], newest[0].Parents[1]
	if shared, err := repo.MergeBase(ctx, since, target); err != nil || shared != target {
		return head, err
	}
	if clean, err := objects.MergesCleanly(ctx, target, branch, newest[0].StoredTree); err != nil || !clean {
		return head, err
	}
	return branch, nil
}

func conclude(commits []schema.AuditedCommit) (schema.GateResult, string) {
	refused := slices.DeleteFunc(slices.Clone(commits), func(commit schema.AuditedCommit) bool { return commit.Problem == "" })
	if len(commits) == 0 {
		return schema.GatePass, "HEAD has no commit that the base lacks, so there was nothing to judge."
	} else if len(refused) == 0 {
		return schema.GatePass, fmt.Sprintf("Every commit is covered by a verified receipt (%d in all).", len(commits))
	}
	newest := refused[0]
	return schema.GateFail, fmt.Sprintf("Not covered: %d of %s. The newest is %.10s: %s. %sRun `%s`, then `loopllm audit --export %s` and commit that file, or `loopllm audit --push`.",
		len(refused), plain.Count(len(commits), "commit"), newest.Commit, newest.Problem, firstStep(newest), newest.Fix, git.AuditFile)
}

// rerun takes nothing from the receipts but the waivers and reviewers' vetoes of listed signers.
func rerun(ctx context.Context, finder *workspace.Finder, place workspace.Place, c *coverer, request GateRequest, gate *schema.Gate) error {
	ws, err := finder.Enter(ctx, place)
	if err != nil {
		return err
	}
	terms := &verify.Terms{Config: c.terms.config, Waivers: map[string]*schema.Waiver{}}
	for _, receipts := range c.shelf.byTree {
		for _, signed := range receipts {
			for _, each := range signed.Findings {
				if each.Accepted != nil && slices.Contains(c.terms.signers, signed.Signer) {
					terms.Waivers[each.ID] = each.Accepted
				}
			}
		}
	}
	verdict, err := verify.Run(ctx, ws, verify.Request{Commit: "HEAD", Since: c.span.since, Terms: terms, Progress: request.Progress})
	if err != nil {
		return err
	}
	for i := range verdict.Checks {
		verdict.Checks[i].Log = "" // it goes with the gate's folder
	}
	if verdict.Status == schema.Verified && len(gate.Commits) > 0 && gate.Commits[0].Problem == vetoed {
		gate.Result, gate.Summary = conclude(gate.Commits[:1])
		return nil
	}
	for i := range gate.Commits {
		gate.Commits[i].Problem, gate.Commits[i].Fix = "", ""
	}
	gate.Verdict, gate.Summary = &verdict, fmt.Sprintf("The gate ran the base's checks on HEAD itself: %s. %s", verdict.Status, verdict.Summary)
	if c.terms.shortfall(schema.Receipt{Status: verdict.Status, Score: verdict.Score}) == "" {
		gate.Result = schema.GatePass
	}
	return nil
}
