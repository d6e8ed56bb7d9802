package baseline

import (
	"context"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/testreport"
)

// RedGreen tries a change's new tests on the base's code.
type RedGreen struct {
	Lab Lab
	// Tree builds the tree that has the new tests around the base's code.
	Tree  func() (string, error)
	IsNew func(testreport.Test) bool

	Tally schema.RedGreen
	green []testreport.Test
}

// Examine adds one check's new, passing tests to the tally.
func (r *RedGreen) Examine(ctx context.Context, each schema.Check, now check.Outcome) error {
	added := testreport.Leaves(where(where(executed(now), outcomesOf(now).passed), r.IsNew))
	if len(added) == 0 {
		return nil
	}
	tree, err := r.Tree()
	if err != nil {
		return err
	}
	onBase, err := r.Lab(ctx, Trial{Check: each, Purpose: "trying the new tests on the base for", Tree: tree, Only: &runner.Selection{Tests: added}})
	if err != nil {
		return err
	}
	ended := outcomesOf(onBase)
	for _, test := range added {
		r.Tally.NewTests++
		switch {
		case onBase.Evidence.Unproven != "":
			r.Tally.Unknown++
		case ended.passed(test):
			r.Tally.PassedOnBase++
			r.green = append(r.green, test)
		case ended.failed(test) || onBase.Errors > 0: // a test of code that is not there yet does not build
			r.Tally.FailedOnBase++
		default:
			r.Tally.Unknown++
		}
	}
	return nil
}

// Findings says so if none of the new tests needs the change.
func (r *RedGreen) Findings() []schema.Finding {
	if r.Tally.NewTests == 0 || r.Tally.PassedOnBase < r.Tally.NewTests {
		return nil
	}
	first := r.green[0]
	return []schema.Finding{finding.New(schema.RuleNeverRed, fmt.Sprint(idOf(first), len(r.green)), first.File, first.Line,
		fmt.Sprintf("Every new test, such as %s, passes on the base's code too.", first.Name),
		"If the change fixes or adds behaviour, add a test that fails without it. A refactoring needs none.")}
}
