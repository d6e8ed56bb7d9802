package baseline

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/replay"
	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/syntax"
	"loopllm/sidecar/internal/testreport"
)

// Replay runs a base's tests against the new code.
type Replay struct {
	Lab   Lab
	Check schema.Check
	Plan  replay.Plan
	// Tree has the base's tests around the new code, and Current is the working tree's snapshot.
	Tree, Current string
	// Edits identifies the edits that the replay undoes, and SetUp those of them that are not to tests.
	Edits, SetUp string
}

// Examine holds the base's tests against the run of the new ones.
func (r Replay) Examine(ctx context.Context, now check.Outcome) ([]schema.Finding, error) {
	if !r.applies(now) {
		return nil, nil
	}
	trial := Trial{Check: r.Check, Purpose: "replaying the base's tests for", Tree: r.Tree, SameCode: true}
	if r.Plan.OldTests != nil {
		trial.Only = &runner.Selection{Files: r.Plan.OldTests}
	}
	old, err := r.Lab(ctx, trial)
	if r.foundNoSuite(old, now) {
		return nil, err
	}
	if r.onlyMissedAGate(old) {
		old.Status = schema.CheckPassed
	}
	if err == nil && old.Errors == 0 && len(newlyBroken(old, now)) > 0 {
		// A flaky test must not accuse anyone.
		var again check.Outcome
		if again, err = r.Lab(ctx, trial); whole(again) && len(newlyBroken(again, now)) == 0 {
			old = again
		}
	}
	if err != nil {
		return nil, err
	}
	findings, err := r.explain(ctx, trial, old, now)
	return slices.Concat(findings, r.missing(old, now)), err
}

// applies is false for a check that gave no answer of its own, runs no tests, or cannot reach these.
func (r Replay) applies(now check.Outcome) bool {
	if now.Status == schema.CheckUnverified && now.Cause != schema.CauseNoTests && now.Cause != schema.CauseNoResults {
		return false
	}
	if !RunsTests(r.Check) {
		return false
	}
	// A command that names a parent folder may reach anything.
	return r.Plan.OldTests == nil || r.Check.Dir == "" || strings.Contains(r.Check.Run, "..") ||
		slices.ContainsFunc(r.Plan.OldTests, func(file string) bool { return strings.HasPrefix(file, r.Check.Dir+"/") })
}

// RunsTests includes a command check, whose results may just be unreadable, unless it says that it lints or builds.
func RunsTests(each schema.Check) bool {
	words := strings.FieldsFunc(strings.ToLower(each.Name+" "+each.Run), func(r rune) bool { return !unicode.IsLetter(r) })
	names := func(tools ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(tools, word) })
	}
	return each.Kind == schema.KindTest || names("test", "unit", "spec", "pytest", "unittest", "jest", "vitest", "mocha", "rspec") ||
		!names("lint", "eslint", "ruff", "flake", "pylint", "mypy", "pyright", "tsc", "typecheck", "type", "types", "fmt", "gofmt", "format",
			"prettier", "black", "biome", "vet", "clippy", "build", "compile")
}

// foundNoSuite reports a command that cannot start without the files that the
// change adds, as when it names a test folder. Then the base has no tests to replay.
func (r Replay) foundNoSuite(old, now check.Outcome) bool {
	onlyAdded := len(r.Plan.Old.Copy)+len(r.Plan.Old.Write) == 0
	return onlyAdded && old.Passed+old.Failed+old.Errors == 0 && len(without(executed(now), r.Plan.IsNew)) == 0
}

// onlyMissedAGate reports a replay whose tests all passed, and that still exited
// non-zero with the set-up untouched. Old tests need not cover new code, nor suit the linter.
func (r Replay) onlyMissedAGate(old check.Outcome) bool {
	report := old.Evidence.Report
	return old.Cause == schema.CauseExitCode && old.Passed > 0 && (report.Incomplete == "" || report.GateMissed) &&
		!slices.ContainsFunc(r.Plan.Undone, func(file string) bool {
			role := syntax.RoleOf(file)
			return role == syntax.RunnerConfig || role == syntax.Fixture || role == syntax.Other || syntax.LanguageOf(file) == syntax.Shell
		})
}

// newlyBroken lists what fails in one run and not in the other: errors, then
// tests, or the check as a whole if it names neither.
func newlyBroken(run, other check.Outcome) []testreport.Test {
	if run.Status != schema.CheckFailed {
		return nil
	}
	broken := without(run.Evidence.Report.Errors, func(problem testreport.Test) bool {
		return slices.ContainsFunc(other.Evidence.Report.Errors, func(same testreport.Test) bool { return idOf(same) == idOf(problem) })
	})
	broken = append(broken, testreport.Leaves(without(failing(run), outcomesOf(other).failed))...)
	unnamed := run.Cause == schema.CauseExitCode || run.Failed > len(failing(run)) && run.Failed > other.Failed
	if len(broken) == 0 && unnamed && other.Status != schema.CheckFailed {
		return []testreport.Test{{Name: run.Name, Message: run.Reason}}
	}
	return broken
}

// explain says why the base's tests do not pass, if they don't.
func (r Replay) explain(ctx context.Context, trial Trial, old, now check.Outcome) ([]schema.Finding, error) {
	broken := newlyBroken(old, now)
	// A test that the change has switched on is skipped here too. The control run tells them apart.
	skipped := where(where(executed(now), outcomesOf(old).skipped), r.wasDefined)
	if doubt := r.doubt(old, now); len(broken) == 0 && doubt != "" {
		return []schema.Finding{r.undecided(doubt)}, nil
	} else if len(broken)+len(skipped) == 0 {
		return nil, nil
	}
	// What fails in a scratch checkout of the unaltered tree too is no one's fault.
	trial.Tree, trial.Purpose = r.Current, "checking the scratch checkout for"
	if trial.Only != nil {
		trial.Only = &runner.Selection{Files: slices.Concat(r.Plan.OldTests, r.Plan.NewTests)}
	}
	control, err := r.Lab(ctx, trial)
	if err != nil {
		return nil, err
	}
	if len(broken) == 0 {
		if skipped = where(skipped, outcomesOf(control).skipped); len(skipped) == 0 {
			return nil, nil
		}
		return []schema.Finding{r.undecided(skipped[0].Name + " is skipped in a scratch checkout")}, nil
	}
	blamed := newlyBroken(old, control)
	blamed = where(broken, func(test testreport.Test) bool {
		return slices.ContainsFunc(blamed, func(other testreport.Test) bool { return idOf(other) == idOf(test) })
	})
	if len(blamed) == 0 {
		return []schema.Finding{r.undecided(withGist(broken[0].Name+" fails in a scratch checkout with or without these edits", broken[0]))}, nil
	}
	return r.forEach(schema.RuleTestChanged, blamed, func(test testreport.Test) string {
		if !outcomesOf(old).failed(test) {
			return withGist("The base's tests fail to build or run against this code ("+test.Name+")", test)
		}
		return withGist(test.Name+", as it is in the base, fails on this code", test)
	}, "Restore the tests and their set-up, and make the code pass them. If the task really changes what they demand, tell the user."), nil
}

// wasDefined reports a test that the base has in a file that the change edits.
func (r Replay) wasDefined(test testreport.Test) bool {
	_, _, _, defined := r.Plan.Place(test)
	return defined && !r.Plan.IsNew(test)
}

// doubt says why a replay with no failure still proves nothing.
func (r Replay) doubt(old, now check.Outcome) string {
	switch {
	case old.Evidence.Unproven != "":
		return old.Evidence.Unproven
	case old.Cause == schema.CauseNoTests || old.Cause == schema.CauseNoResults:
		if old.Skipped == 0 && slices.ContainsFunc(executed(now), r.wasDefined) {
			return "none of them ran"
		}
	case old.Status == schema.CheckUnverified:
		return old.Reason
	}
	return ""
}

func (r Replay) undecided(why string) schema.Finding {
	return finding.New(schema.RuleReplayUndecided, r.Check.Name+r.Edits, r.Plan.Undone[0], 1,
		fmt.Sprintf("This change edits tests or their set-up, and the base's could not be tried on the new code (%s: %s).", r.Check.Name, why),
		"Tell the user which tests you changed, and why.")
}

// maxNamed is how many tests get a finding of their own. The rest share one.
const maxNamed = 10

// forEach ties each finding to the edit behind it, so that a waiver lapses with it.
func (r Replay) forEach(rule string, tests []testreport.Test, describe func(testreport.Test) string, fix string) []schema.Finding {
	var findings []schema.Finding
	for i, test := range tests {
		file, line, content, defined := r.Plan.Place(test)
		if !defined {
			file, line, content = r.likeliestEdit(test), 1, r.Edits
		}
		if i == maxNamed {
			message := fmt.Sprintf("%s The same goes for %d more.", describe(test), len(tests)-i-1)
			return append(findings, finding.New(rule, fmt.Sprint(r.Edits, len(tests)), file, line, message, fix))
		}
		findings = append(findings, finding.New(rule, idOf(test).String()+content+r.SetUp, file, line, describe(test), fix))
	}
	return findings
}

// likeliestEdit is the undone file nearest to a test that was not itself edited.
func (r Replay) likeliestEdit(test testreport.Test) string {
	for folder := test.File; folder != "." && folder != "" && folder != "/"; folder = path.Dir(folder) {
		for _, file := range r.Plan.Undone {
			if file == folder || strings.HasPrefix(file, folder+"/") {
				return file
			}
		}
	}
	return r.Plan.Undone[0]
}
