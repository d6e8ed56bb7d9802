package verify

import (
	"context"
	"errors"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/baseline"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/replay"
	"loopllm/sidecar/internal/syntax"
	"loopllm/sidecar/internal/testreport"
)

// comparison is a tree's edits against one of its bases.
type comparison struct {
	// base is a commit, or the tree at a loop's start.
	base string
	// tree is what a snapshot of the base is, or would be.
	tree   func() (string, error)
	edits  []syntax.Edit
	replay replay.Plan
	// mixed means that the edits include some from before a loop's start.
	mixed bool
	// partial means that the edits are only those to earlier work, so the base's other tests say nothing.
	partial bool
}

// unchanged overlooks our own config, which init has only just written.
func (c comparison) unchanged() bool {
	return !slices.ContainsFunc(c.edits, func(edit syntax.Edit) bool { return edit.Path != config.FileName })
}

// edited reports a test that an edited file defines or defined.
func (c comparison) edited(test testreport.Test) bool {
	_, _, _, defined := c.replay.Place(test)
	return defined || test.File != "" && slices.ContainsFunc(c.edits, func(edit syntax.Edit) bool { return edit.OldPath == test.File })
}

// compare reads the edits against the branch's base, then against a loop's start and earlier work.
func (v *verification) compare(ctx context.Context, change change, branch comparison, branchEdits func() ([]syntax.Edit, error), tree string) (comparisons []comparison, err error) {
	start := v.request.Start
	if branch.base != "" {
		if branch.mixed = start != nil; len(change.files) > 0 {
			if branch.edits, err = branchEdits(); err != nil {
				return nil, err
			}
		}
		comparisons = append(comparisons, branch)
	}
	if start != nil && len(change.own) > 0 {
		own, err := v.editsAmong(ctx, start.Tree, tree, change.own)
		if err != nil {
			return nil, err
		}
		if branch.base != "" && slices.EqualFunc(own, branch.edits, sameEdit) {
			comparisons[0].mixed = false
		} else {
			comparisons = append(comparisons, comparison{base: start.Tree, tree: known(start.Tree), edits: own})
		}
	}
	for _, each := range change.rework {
		edits, err := v.editsAmong(ctx, each.base, tree, pathSet(each.files))
		if err != nil {
			return nil, err
		}
		comparisons = append(comparisons, comparison{base: each.base, tree: known(each.base), edits: edits, partial: true})
	}
	for i := range comparisons {
		if comparisons[i].replay, err = v.planReplay(ctx, comparisons[i].edits, tree); err != nil {
			return nil, err
		}
	}
	return comparisons, nil
}

func (v *verification) editsAmong(ctx context.Context, base, tree string, paths map[string]bool) ([]syntax.Edit, error) {
	edits, err := v.edits(ctx, base, tree)
	return slices.DeleteFunc(edits, func(edit syntax.Edit) bool { return !paths[edit.Path] && !paths[edit.OldPath] }), err
}

func (v *verification) edits(ctx context.Context, base, tree string) ([]syntax.Edit, error) {
	read, err := v.tree.objects.Edits(ctx, base, tree)
	edits := make([]syntax.Edit, len(read))
	for i, edit := range read {
		edits[i] = syntax.Edit(edit)
	}
	return edits, err
}

// attribute marks what a mixed comparison found as inherited. What the loop's own
// comparison finds too loses that mark when the findings are weighed.
func (c comparison) attribute(findings ...schema.Finding) []schema.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Inherited = c.mixed
	}
	return findings
}

func sameEdit(a, b syntax.Edit) bool {
	return a.OldPath == b.OldPath && a.Path == b.Path && !a.Opaque && !b.Opaque && string(a.Old) == string(b.Old)
}

func (v *verification) planReplay(ctx context.Context, edits []syntax.Edit, tree string) (replay.Plan, error) {
	var commands []replay.Command
	for _, each := range v.policy.Checks {
		if baseline.RunsTests(each) {
			commands = append(commands, replay.Command{Dir: each.Dir, Run: each.Run})
		}
	}
	var failure error
	plan := replay.Make(edits, commands, func(path string) []byte {
		files, err := v.tree.objects.ReadFiles(ctx, tree, path)
		failure = errors.Join(failure, err)
		return files[path]
	})
	return plan, failure
}
