package verify

import (
	"cmp"
	"context"
	"slices"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/syntax"
)

// record signs a verdict and stores it with its receipt.
func (v *verification) record(ctx context.Context, verdict schema.Verdict) error {
	record := store.RecordedVerdict{Verdict: verdict, ChecksDigest: v.policy.digest(), ChosenBase: v.request.Since != "", Start: v.request.Start}
	record.Surroundings = v.policy.surroundings(v.ignored)
	if v.isSubset() {
		record.Unsettled = v.unsettledStart() != nil
		return v.ws.Store.AddVerdict(ctx, v.series(), record, store.Receipt{}, v.request.Patience.waiter())
	}
	key, err := receipt.LoadKey(v.ws.Home.SigningKey())
	if err != nil {
		return err
	}
	facts := schema.Receipt{
		Goal: v.request.Goal, Host: cmp.Or(v.request.Host, "cli"), PolicyDigest: v.policy.digest(), At: store.Timestamp(time.Now()),
	}
	if v.request.Start != nil {
		facts.StartTree = v.request.Start.Tree
	}
	if facts.FailedAttempts, err = v.ws.Store.FailedAttempts(ctx, v.series()); err != nil {
		return err
	}
	if verdict.Base != "" {
		if facts.BaseTree, facts.Patches, err = v.identify(ctx, verdict); err != nil {
			return err
		}
	}
	envelope, err := receipt.Sign(ctx, key, receipt.Describe(facts, verdict))
	if err != nil {
		return err
	}
	return v.ws.Store.AddVerdict(ctx, v.series(), record, store.Receipt{Envelope: string(envelope), Patches: facts.Patches}, v.request.Patience.waiter())
}

// series keeps the verdicts on commits apart from those on the working tree.
func (v *verification) series() string {
	if v.commit != "" {
		return v.ws.Root + "\ncommits"
	}
	return v.ws.Root
}

// identify returns the base's tree, and for a verified change its patches.
func (v *verification) identify(ctx context.Context, verdict schema.Verdict) (string, schema.ReceiptPatches, error) {
	var patches schema.ReceiptPatches
	commits, err := v.ws.Repo.Log(ctx, 0, "--no-walk=unsorted", verdict.Base, cmp.Or(v.commit, "HEAD"))
	if err != nil {
		return "", patches, err
	}
	base, head := commits[0], commits[len(commits)-1]
	if verdict.Status != schema.Verified || base.Tree == verdict.Tree {
		return base.Tree, patches, nil
	}
	branch, last := git.Pair{From: base.StoredTree, To: verdict.Tree}, git.Pair{From: head.StoredTree, To: verdict.Tree}
	if head.Tree == verdict.Tree && len(head.Parents) == 1 {
		if last.From, err = v.tree.objects.TreeOf(ctx, head.Parents[0]); err != nil {
			return "", patches, err
		}
	}
	// Edits to tests were judged only against the base, so they cannot be vouched for alone.
	if last != branch {
		files, err := v.tree.objects.Diff(ctx, last.From, last.To)
		if err != nil {
			return "", patches, err
		} else if slices.ContainsFunc(files, func(file git.Change) bool { return !file.Added && syntax.MaySwayTests(file.Path) }) {
			last = branch
		}
	}
	ids, err := v.tree.objects.PatchIDs(ctx, []git.Pair{branch, last})
	return base.Tree, schema.ReceiptPatches{Branch: ids[branch], Last: ids[last]}, err
}
