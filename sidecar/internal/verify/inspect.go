package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/integrity"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/syntax"
)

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
	if plan.change.base.blind {
		list = append(list, schema.NotChecked{Name: rules, Reason: "this clone has no default branch, so they saw only what is not committed; fetch it, or pass --since"})
	}
	var opaque []string
	for _, edit := range plan.comparisons[0].edits {
		if edit.Opaque && syntax.LanguageOf(edit.Path) != "" {
			opaque = append(opaque, edit.Path)
		}
	}
	if len(opaque) > 0 {
		list = append(list, schema.NotChecked{Name: rules, Reason: fmt.Sprintf("%s: a link, or past %d MiB a file or %d MiB in all",
			plain.Some(opaque), git.MaxFileBytes>>20, git.MaxReadBytes>>20)})
	}
	return list
}
