package preflight_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/preflight"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// token is put together here, so that this file holds none.
const token = "ghp_" + "k3Jd9QwZ7pLm2XcV8bN4" + "tYh6RfG1sAe5UoI0"

// branch is a repository whose branch work has just left main.
type branch struct {
	testkit.Folder
	t  *testing.T
	ws *workspace.Workspace
}

func newBranch(t *testing.T, files testkit.Files) branch {
	t.Helper()
	t.Parallel()
	folder, finder := testkit.NewRepo(t, files), workspace.NewFinderAt(t.TempDir())
	t.Cleanup(func() { finder.Close() })
	folder.Git("checkout", "-qb", "work")
	ws, err := finder.Open(t.Context(), folder.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return branch{folder, t, ws}
}

func (b branch) commit(message string, files testkit.Files) {
	b.Write(files)
	b.Commit(message)
}

// review runs the checks as a person's command does.
func (b branch) review(args schema.ReviewArgs) schema.PullReview {
	b.t.Helper()
	review, err := preflight.Review(b.t.Context(), b.ws, args, verify.Request{Unapproved: func(schema.ConfigReport) {}})
	if err != nil {
		b.t.Fatal(err)
	}
	return review
}

func (b branch) section(name string) schema.ReviewSection {
	b.t.Helper()
	return b.review(schema.ReviewArgs{Only: name}).Sections[0]
}

func named(review schema.PullReview, name string) schema.ReviewSection {
	return review.Sections[slices.IndexFunc(review.Sections, func(each schema.ReviewSection) bool { return each.Name == name })]
}

// want checks a section's status, and the rules of its findings.
func want(t *testing.T, section schema.ReviewSection, status schema.ReviewStatus, rules ...string) {
	t.Helper()
	var got []string
	for _, each := range section.Findings {
		got = append(got, each.Rule)
	}
	if section.Status != status || !slices.Equal(slices.Compact(got), rules) {
		t.Errorf("want %s with %v, got %s", status, rules, asJSON(section))
	}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func wantText(t *testing.T, text string, present bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != present {
			t.Errorf("%q should be there: %v; in\n%s", part, present, text)
		}
	}
}

const (
	sumCode = "exports.sum = (a, b) => a + b;\n"
	sumTest = "const test = require('node:test'), assert = require('node:assert'), lib = require('./sum.js');\ntest('adds', () => assert.equal(lib.sum(1, 2), 3));\n"

	clampCode = sumCode + "exports.clamp = (n) => {\n  if (n > 10) {\n    return 10;\n  }\n  return n;\n};\n"
	clampTest = sumTest + "test('clamps', () => assert.deepEqual([lib.clamp(11), lib.clamp(9)], [10, 9]));\n"
)

// nodeBranch has a real test runner, whose runs are counted.
func nodeBranch(t *testing.T, more testkit.Files) (b branch, runs func() int) {
	t.Helper()
	testkit.Need(t, "node")
	trace := testkit.NewFolder(t, testkit.Files{"runs": ""})
	more["sum.js"], more["sum.test.js"] = sumCode, sumTest
	more[".loopllm.yml"] = "checks:\n  - {name: tests, run: 'echo >> $RUNS; node --test', env: {RUNS: '" + trace.Path("runs") + "'}}\n"
	return newBranch(t, more), func() int { return len(trace.Read("runs")) }
}
