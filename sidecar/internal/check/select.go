package check

import (
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	schema "loopllm/shared-schema"
)

// Select splits checks into those that the changed files can affect and the
// rest. With no changed file, or one that no check claims, it selects them all.
// A check is also affected through the paths of its twin among the detected checks.
func Select(checks, detected []schema.Check, changed []string) (affected, unaffected []schema.Check) {
	unclaimed := func(file string) bool {
		return !slices.ContainsFunc(checks, func(check schema.Check) bool { return ClaimsAny(check, []string{file}) })
	}
	if len(changed) == 0 || slices.ContainsFunc(changed, unclaimed) {
		return checks, nil
	}
	for _, check := range checks {
		twinClaims := func(twin schema.Check) bool {
			return twin.Dir == check.Dir && twin.Run == check.Run && ClaimsAny(twin, changed)
		}
		if len(check.Paths) == 0 || ClaimsAny(check, changed) || slices.ContainsFunc(detected, twinClaims) {
			affected = append(affected, check)
		} else {
			unaffected = append(unaffected, check)
		}
	}
	return affected, unaffected
}

// ClaimsAny reports whether any of the files is in a check's paths.
func ClaimsAny(check schema.Check, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		return slices.ContainsFunc(check.Paths, func(pattern string) bool { return covers(pattern, file) })
	})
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
