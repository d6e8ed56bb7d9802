package check_test

import (
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
)

func TestSelect(t *testing.T) {
	checks := []schema.Check{
		{Name: "api", Paths: []string{"api", "lib/**"}},
		{Name: "web", Paths: []string{"web/**/*.ts", "app/[id]"}},
		{Name: "lint"},
	}
	for changed, want := range map[string]string{
		"":                   "api web lint",
		"api/a/b.go":         "api lint",
		"lib/.hidden":        "api lint",
		"web/a.ts":           "web lint",
		"app/[id]/page.tsx":  "web lint",
		"web/a.ts lib/b":     "api web lint",
		"web/a.ts README.md": "api web lint",
		"apiary/a.go":        "api web lint",
	} {
		affected, unaffected := check.Select(checks, nil, strings.Fields(changed))
		var names []string
		for _, each := range affected {
			names = append(names, each.Name)
		}
		if got := strings.Join(names, " "); got != want || len(affected)+len(unaffected) != len(checks) {
			t.Errorf("%q selected %q, want %q", changed, got, want)
		}
	}
}
