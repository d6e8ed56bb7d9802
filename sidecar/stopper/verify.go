package stopper

import (
	"context"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// VerifyOptions may be zero.
type VerifyOptions struct {
	// Since names the branch or commit that the change left. Default: the default branch.
	Since string
	// Claim is what the agent says of its work. It can only lower the verdict.
	Claim string
	// Goal tells the user's critic, if there is one, what the change is for.
	Goal string
	// RunUnapproved runs the checks that the repository lists or suggests, if no person
	// has approved any with `loopllm init`. That runs the repository's code with your rights.
	RunUnapproved bool
}

// Verify runs the approved checks of the git working tree that holds dir, as
// `loopllm verify` does. With none approved it runs nothing, and answers [Unverified].
// The verdict, its logs and its receipt go to the project's state under ~/.loopllm or LOOPLLM_HOME.
// Ending ctx kills the checks.
func Verify(ctx context.Context, dir string, options VerifyOptions) (Verdict, error) {
	return withFinder("", func(finder *workspace.Finder) (Verdict, error) {
		request, err := options.request(finder)
		if err != nil {
			return Verdict{}, err
		}
		ws, err := openRepository(ctx, finder, dir)
		if err != nil {
			return Verdict{}, err
		}
		verdict, err := verify.Run(ctx, ws, request)
		if err != nil {
			return Verdict{}, err
		}
		return verdictOf(verdict), nil
	})
}

func (o VerifyOptions) request(finder *workspace.Finder) (request verify.Request, err error) {
	request = verify.Request{Since: o.Since, Claim: o.Claim, Goal: o.Goal}
	if o.RunUnapproved {
		request.Unapproved = func(schema.ConfigReport) {}
	}
	request.Critic, err = verify.LoadCritic(finder, "", "")
	return request, err
}

// Status is a verdict's answer.
type Status string

// The statuses of a verdict.
const (
	Verified    Status = "verified"     // the checks ran on this tree and passed, and no finding is open
	Failed      Status = "failed"       // a check failed, a claim is false, or the critic vetoed
	NeedsReview Status = "needs_review" // the checks pass, but the change altered what they mean
	Unverified  Status = "unverified"   // there is no evidence either way
)

// Verdict is what the evidence says about one tree.
type Verdict struct {
	Status Status
	// Score is progress from 0 to 1. It never changes the status.
	Score   float64
	Summary string
	// Tree is the git tree id of what was judged.
	Tree     string
	Checks   []Check
	Findings []Finding
}

// Check is the outcome of one check.
type Check struct {
	Name string
	// Status is "passed", "failed" or "unverified", and Reason says why if it did not pass.
	Status, Reason          string
	Passed, Failed, Skipped int
	// Failures are the first failing tests.
	Failures []Failure
	// Log is the file that holds its output.
	Log string
}

// Failure is a failing test, or an error that kept tests from running.
type Failure struct {
	Name, File string
	Line       int
	Message    string
}

// Finding is something about the change that a person may need to see.
type Finding struct {
	ID, Rule string
	// Severity is "advisory", "review" or "fail".
	Severity, Path string
	Line           int
	Message, Fix   string
	// Accepted means that a person has waived it.
	Accepted bool
}

func verdictOf(from schema.Verdict) Verdict {
	verdict := Verdict{Status: Status(from.Status), Score: from.Score, Summary: from.Summary, Tree: from.Tree}
	for _, c := range from.Checks {
		check := Check{Name: c.Name, Status: string(c.Status), Reason: c.Reason, Passed: c.Passed, Failed: c.Failed, Skipped: c.Skipped, Log: c.Log}
		for _, f := range c.Failures {
			check.Failures = append(check.Failures, Failure{Name: f.Name, File: f.File, Line: f.Line, Message: f.Message})
		}
		verdict.Checks = append(verdict.Checks, check)
	}
	for _, f := range from.Findings {
		verdict.Findings = append(verdict.Findings, Finding{
			ID: f.ID, Rule: f.Rule, Severity: string(f.Severity), Path: f.Path, Line: f.Line, Message: f.Message, Fix: f.Fix, Accepted: f.Accepted != nil,
		})
	}
	return verdict
}
