package verify

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/replay"
	"loopllm/sidecar/internal/syntax"
)

// widen adds to a replay the edited files that are tests or their data, although their names do not say so.
func (v *verification) widen(ctx context.Context, against comparison, tree string, outcomes []check.Outcome) (replay.Plan, error) {
	plan := against.replay
	collected := collectedFiles(outcomes)
	for _, edit := range against.edits {
		role := syntax.RoleOf(edit.Path)
		if edit.Path != edit.OldPath || role != syntax.Code && role != syntax.Other || slices.Contains(plan.Undone, edit.Path) {
			continue
		}
		var tests []string
		if collected[edit.Path] && len(syntax.InlineTests(syntax.LanguageOf(edit.Path), edit.New)) == 0 {
			tests = []string{edit.Path}
		} else if isData(edit.Path) {
			var err error
			if tests, err = v.testsThatAloneName(ctx, tree, edit.Path); err != nil {
				return plan, err
			}
		}
		if len(tests) == 0 {
			continue
		}
		if plan.Old.Empty() || plan.OldTests != nil {
			plan.OldTests = slices.Concat(plan.OldTests, tests)
		}
		copies := map[string]string{edit.Path: edit.Path}
		maps.Copy(copies, plan.Old.Copy)
		plan.Old.Copy, plan.Undone = copies, slices.Concat(plan.Undone, []string{edit.Path})
	}
	return plan, nil
}

// collectedFiles are those that a runner took tests from. Doc tests, which lie in the code itself, do not count.
func collectedFiles(outcomes []check.Outcome) map[string]bool {
	files := map[string]bool{}
	for _, each := range outcomes {
		for _, test := range each.Evidence.Report.Tests {
			switch syntax.LanguageOf(test.Suite) {
			case syntax.JavaScript:
				files[test.Suite] = true
			case syntax.Python:
				files[test.Suite] = files[test.Suite] || !strings.Contains(strings.SplitN(test.Name, "[", 2)[0], ".")
			}
		}
	}
	return files
}

// isData wants a name that speaks of tests too: data that only tests read may be the product.
func isData(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.Contains([]string{".json", ".jsonl", ".yaml", ".yml", ".csv", ".tsv", ".txt", ".xml"}, path.Ext(name)) &&
		slices.ContainsFunc([]string{"case", "expect", "fixture", "golden", "sample", "snapshot", "test", "vector", "want"},
			func(word string) bool { return strings.Contains(name, word) })
}

// testsThatAloneName returns the tests beside a file that name it, unless any code does too.
func (v *verification) testsThatAloneName(ctx context.Context, tree, file string) ([]string, error) {
	name := []string{path.Base(file)}
	beside, err := v.tree.objects.Containing(ctx, tree, name, ":(glob)"+path.Join(path.Dir(file), "*"))
	tests := slices.DeleteFunc(beside, func(other string) bool { return syntax.RoleOf(other) != syntax.Test })
	if err != nil || len(tests) == 0 {
		return nil, err
	}
	anywhere, err := v.tree.objects.Containing(ctx, tree, name)
	if slices.ContainsFunc(anywhere, func(other string) bool { return syntax.RoleOf(other) == syntax.Code }) {
		return nil, err
	}
	return tests, err
}
