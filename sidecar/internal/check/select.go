package check

import (
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	schema "loopllm/shared-schema"
)

// Select splits checks into those that the changed files can affect and the
// rest. With no changed file, or one that no check claims, it selects them all.
func Select(checks []schema.Check, changed []string) (affected, unaffected []schema.Check) {
	if len(changed) == 0 {
		return checks, nil
	}
	hit := make([]bool, len(checks))
	for _, file := range changed {
		claimed := false
		for i, check := range checks {
			if slices.ContainsFunc(check.Paths, func(pattern string) bool { return covers(pattern, file) }) {
				hit[i], claimed = true, true
			}
		}
		if !claimed {
			return checks, nil
		}
	}
	for i, check := range checks {
		if hit[i] || len(check.Paths) == 0 {
			affected = append(affected, check)
		} else {
			unaffected = append(unaffected, check)
		}
	}
	return affected, unaffected
}

// covers reports whether a pattern names the file or a folder above it. A name
// such as app/[id] counts as written, too.
func covers(pattern, file string) bool {
	for ; file != pattern && !doublestar.MatchUnvalidated(pattern, file); file = path.Dir(file) {
		if file == "." {
			return false
		}
	}
	return true
}
