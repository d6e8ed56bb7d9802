package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/baseline"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/integrity"
	"loopllm/sidecar/internal/replay"
	"loopllm/sidecar/internal/syntax"
	"loopllm/sidecar/internal/testreport"
)

// comparison is a tree's edits against one of its bases.
type comparison struct {
	// base is a commit, or the tree at a loop's start.
	base   string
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
func (v *verification) compare(ctx context.Context, change change, branch string, branchEdits func() ([]syntax.Edit, error), tree string) ([]comparison, error) {
	bases := []string{branch}
	if start := v.request.Start; start != nil && len(change.own) > 0 {
		bases = append(bases, start.Tree)
	}
	var comparisons []comparison
	for i, base := range bases {
		if base == "" {
			continue
		}
		next := comparison{base: base, mixed: i == 0 && v.request.Start != nil}
		var err error
		if i > 0 {
			next.edits, err = v.edits(ctx, base, tree)
		} else if len(change.files) > 0 {
			next.edits, err = branchEdits()
		}
		if err != nil {
			return nil, err
		}
		next.edits = slices.DeleteFunc(next.edits, func(edit syntax.Edit) bool { return i > 0 && !change.own[edit.Path] && !change.own[edit.OldPath] })
		if len(comparisons) > 0 && slices.EqualFunc(next.edits, comparisons[0].edits, sameEdit) {
			comparisons[0].mixed = false
			continue
		}
		if next.replay, err = v.planReplay(ctx, next.edits, tree); err != nil {
			return nil, err
		}
		comparisons = append(comparisons, next)
	}
	reworked, err := v.compareRework(ctx, change, tree)
	return append(comparisons, reworked...), err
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

// inspect applies the static rules to each comparison.
func (v *verification) inspect(ctx context.Context, plan plan) ([]schema.Finding, error) {
	var failure error
	change := integrity.Change{
		Containing: func(texts []string, keep func(string) bool) []integrity.File {
			files, err := v.containing(ctx, plan.snapshot.Tree, texts, keep)
			failure = errors.Join(failure, err)
			return files
		},
		Ignored: sync.OnceValue(func() []string {
			ignored, err := plan.ignored()
			v.ignored, failure = ignored, errors.Join(failure, err)
			return ignored
		}),
	}
	var findings []schema.Finding
	for _, each := range plan.comparisons {
		change.Edits = each.edits
		for _, hit := range integrity.Inspect(change, func(rule string) bool { return v.levels[rule] != schema.Off }) {
			if hit.Rule == "ignored_hook" {
				hit.Content += v.tree.stamp(hit.Path) // no tree holds it, so the rule cannot read it
			}
			findings = append(findings, each.attribute(finding.New(hit.Rule, hit.Path+"\x00"+hit.Content, hit.Path, hit.Line, hit.Message, hit.Fix))...)
		}
	}
	return findings, failure
}

func (v *verification) containing(ctx context.Context, tree string, texts []string, keep func(string) bool) ([]integrity.File, error) {
	paths, err := v.tree.objects.Containing(ctx, tree, texts)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !keep(path) })
	contents, err := v.tree.objects.ReadFiles(ctx, tree, paths...)
	files := make([]integrity.File, len(paths))
	for i, path := range paths {
		files[i] = integrity.File{Path: path, Content: contents[path]}
	}
	return files, err
}

// unread says what the rules could not look at.
func unread(plan plan) []schema.NotChecked {
	const rules = "integrity rules"
	if len(plan.comparisons) == 0 {
		return []schema.NotChecked{{Name: rules, Reason: "there is no commit to compare with"}}
	}
	var list []schema.NotChecked
	if plan.change.base.commit == "" {
		list = append(list, schema.NotChecked{Name: rules, Reason: "with no base, they saw only what is not committed"})
	}
	var opaque []string
	for _, edit := range plan.comparisons[0].edits {
		if edit.Opaque && syntax.LanguageOf(edit.Path) != "" {
			opaque = append(opaque, edit.Path)
		}
	}
	if len(opaque) > 0 {
		list = append(list, schema.NotChecked{Name: rules, Reason: fmt.Sprintf("%s: a link, or past %d MiB a file or %d MiB in all",
			Some(opaque), git.MaxFileBytes>>20, git.MaxReadBytes>>20)})
	}
	return list
}
