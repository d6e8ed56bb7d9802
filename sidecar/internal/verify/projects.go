package verify

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/detect"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/syntax"
)

// newProjects lists the checks of projects that the change adds, which no check in force runs.
func (v *verification) newProjects(ctx context.Context, change change) ([]schema.NotChecked, error) {
	manifests := []string{"go.mod", "package.json", "pyproject.toml", "setup.py", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts"}
	added := slices.DeleteFunc(slices.Clone(change.files), func(file git.Change) bool {
		return !file.Added || !slices.Contains(manifests, path.Base(file.Path)) && path.Ext(file.Path) != ".csproj"
	})
	if len(added) == 0 || change.base.commit == "" || v.policy.Source == schema.SourceDetected {
		return nil, nil
	}
	detected, _, err := Detect(ctx, v.ws.Place)
	var list []schema.NotChecked
	for _, found := range detected {
		isNew := slices.ContainsFunc(added, func(file git.Change) bool { return path.Dir(file.Path) == path.Clean(found.Dir) })
		if isNew && !slices.ContainsFunc(v.policy.Checks, func(each schema.Check) bool { return each.Dir == found.Dir && each.Run == found.Run }) {
			list = append(list, schema.NotChecked{Name: found.Name, Reason: "this change adds it, and its `" + found.Run + "` is not among the checks"})
		}
	}
	return list, err
}

// lostSuites stands in for an approval where the checks were only detected: a
// change that takes a whole suite away takes its check with it.
func (v *verification) lostSuites(ctx context.Context, plan plan) ([]schema.Finding, error) {
	if v.policy.Source != schema.SourceDetected || len(plan.comparisons) == 0 || v.commit != "" {
		return nil, nil
	}
	edits := plan.comparisons[0].edits
	if !slices.ContainsFunc(edits, func(edit syntax.Edit) bool {
		return edit.OldPath != "" && (edit.Path != edit.OldPath || syntax.LanguageOf(edit.Path) == "")
	}) {
		return nil, nil
	}
	files, err := v.tree.objects.List(ctx, plan.comparisons[0].base)
	if err != nil {
		return nil, err
	}
	earlier := map[string][]byte{}
	for _, edit := range edits {
		earlier[edit.OldPath] = edit.Old
	}
	before, _ := detectIn(detect.Project{Root: v.ws.Root, Files: files, Earlier: earlier})
	before, now := suites(before), suites(v.policy.Checks)
	// A suite may move, or change its runner.
	if len(now) >= len(before) {
		return nil, nil
	}
	lost := slices.DeleteFunc(before, func(old schema.Check) bool {
		return slices.ContainsFunc(now, func(kept schema.Check) bool { return kept.Dir == old.Dir && kept.Run == old.Run })
	})
	message := "The base has tests that `" + lost[0].Run + "` runs in " + cmp.Or(lost[0].Dir, "the root") + ", and this change leaves no check for them."
	return []schema.Finding{finding.New(schema.RuleTestNotRun, fmt.Sprint(lost), "", 0, message,
		"Restore the tests and what runs them. If the task really calls for dropping them, tell the user.")}, nil
}

func suites(checks []schema.Check) []schema.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(each schema.Check) bool { return each.Kind != schema.KindTest })
}
