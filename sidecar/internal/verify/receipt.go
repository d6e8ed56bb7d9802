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
	if record.ChosenBase && v.commit == "" && verdict.Status == schema.Verified {
		var err error
		if record.Narrowed, err = v.narrows(ctx, verdict.Base); err != nil {
			return err
		}
	}
	record.Surroundings = v.policy.surroundings(v.ignored)
	if v.isSubset() {
		record.Unsettled = v.unsettledStart() != nil
		return v.ws.Store.AddVerdict(ctx, v.series(), record, store.Receipt{}, v.request.Patience.waiter())
	}
	key, err := receipt.LoadKey(v.ws.Home.SigningKey())
	if err != nil {
		return err
	}
	facts := v.facts
	facts.Goal, facts.Host, facts.PolicyDigest, facts.At = v.request.Goal, cmp.Or(v.request.Host, "cli"), v.policy.digest(), store.Timestamp(time.Now())
	if v.request.Start != nil {
		facts.StartTree = v.request.Start.Tree
	}
	if facts.FailedAttempts, err = v.ws.Store.FailedAttempts(ctx, v.series()); err != nil {
		return err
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

// provenance is what a receipt says of its change. It is read while the checks run.
type provenance struct {
	// ends are the base and the head.
	ends    func() ([]git.Commit, error)
	patches func() (schema.ReceiptPatches, error)
}

func (v *verification) identify(ctx context.Context, ends func() ([]git.Commit, error), tree string) *provenance {
	return &provenance{ends: ends, patches: ahead(func() (schema.ReceiptPatches, error) {
		commits, err := ends()
		if err != nil {
			return schema.ReceiptPatches{}, err
		}
		return v.patchIDs(ctx, commits[0], commits[len(commits)-1], tree)
	})}
}

// facts gives the base's tree, and for a verified change its patches.
func (p *provenance) facts(status schema.Status) (facts schema.Receipt, _ error) {
	if p == nil {
		return facts, nil
	}
	commits, err := p.ends()
	if err != nil {
		return facts, err
	}
	if facts.BaseTree = commits[0].Tree; status == schema.Verified {
		facts.Patches, err = p.patches()
	}
	return facts, err
}

func (v *verification) patchIDs(ctx context.Context, base, head git.Commit, tree string) (none schema.ReceiptPatches, err error) {
	if base.Tree == tree {
		return none, nil
	}
	branch, last := git.Pair{From: base.StoredTree, To: tree}, git.Pair{From: head.StoredTree, To: tree}
	if head.Tree == tree && len(head.Parents) == 1 {
		if last.From, err = v.tree.objects.TreeOf(ctx, head.Parents[0]); err != nil {
			return none, err
		}
	}
	// Edits to tests were judged only against the base, so they cannot be vouched for alone.
	if last != branch {
		files, err := v.tree.objects.Diff(ctx, last.From, last.To)
		if err != nil {
			return none, err
		} else if slices.ContainsFunc(files, func(file git.Change) bool { return !file.Added && syntax.MaySwayTests(file.Path) }) {
			last = branch
		}
	}
	ids, err := v.tree.objects.PatchIDs(ctx, []git.Pair{branch, last})
	return schema.ReceiptPatches{Branch: ids[branch], Last: ids[last]}, err
}
