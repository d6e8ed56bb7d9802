package schema

// Status is a verdict's answer.
type Status string

// The statuses of a verdict.
const (
	Verified    Status = "verified"
	Failed      Status = "failed"
	NeedsReview Status = "needs_review"
	Unverified  Status = "unverified"
)

// Verdict is what the evidence says about one tree.
type Verdict struct {
	Status       Status        `json:"status"`
	Score        float64       `json:"score" jsonschema:"Progress from 0 to 1. It never changes the status."`
	Summary      string        `json:"summary"`
	Root         string        `json:"root" jsonschema:"The working tree that was judged."`
	Tree         string        `json:"tree" jsonschema:"The git tree id of the snapshot."`
	Base         string        `json:"base" jsonschema:"The commit the change is judged against; empty if there is none."`
	BaseReason   string        `json:"base_reason,omitempty"`
	ChangedFiles int           `json:"changed_files"`
	EmptyChange  bool          `json:"empty_change"`
	Checks       []CheckResult `json:"checks"`
	Findings     []Finding     `json:"findings"`
	NotChecked   []NotChecked  `json:"not_checked"`
	Notes        []string      `json:"notes,omitempty"`
}

// CheckStatus is how one check ended.
type CheckStatus string

// The statuses of a check.
const (
	CheckPassed     CheckStatus = "passed"
	CheckFailed     CheckStatus = "failed"
	CheckUnverified CheckStatus = "unverified"
)

// Cause says why a check did not pass.
type Cause string

// The causes of a failed or unverified check.
const (
	CauseTestsFailed   Cause = "tests_failed"
	CauseExitCode      Cause = "exit_code"
	CauseTimeout       Cause = "timeout"
	CauseMissingRunner Cause = "missing_runner"
	CauseNoTests       Cause = "no_tests"
	CauseNoResults     Cause = "no_results"
	CauseIncomplete    Cause = "incomplete"
)

// CheckResult is the outcome of running one check.
type CheckResult struct {
	Name       string      `json:"name"`
	Status     CheckStatus `json:"status"`
	Cause      Cause       `json:"cause,omitempty"`
	Reason     string      `json:"reason,omitempty"`
	Passed     int         `json:"passed"`
	Failed     int         `json:"failed"`
	Skipped    int         `json:"skipped"`
	Errors     int         `json:"errors,omitempty" jsonschema:"Build, collection and suite errors, which the other counts leave out."`
	Failures   []Failure   `json:"failures,omitempty" jsonschema:"The first errors and failing tests. The counts cover them all."`
	Run        string      `json:"run,omitempty"`
	Source     string      `json:"source,omitempty" jsonschema:"Where the test results were read from."`
	ExitCode   int         `json:"exit_code"`
	DurationMS int64       `json:"duration_ms"`
	Log        string      `json:"log,omitempty" jsonschema:"The file that holds the check's output."`
}

// Failure is a failing test, or an error that kept tests from running.
type Failure struct {
	Name    string `json:"name"`
	Suite   string `json:"suite,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Severity says what a finding does to the verdict.
type Severity string

// The severities of a finding.
const (
	// Advisory findings leave the status alone.
	Advisory Severity = "advisory"
	// Review findings turn verified into needs_review.
	Review Severity = "review"
)

// RuleChecksChanged is the rule of a finding about checks that no person has approved.
const RuleChecksChanged = "checks_changed"

// Finding is something about the change that a person may need to see.
type Finding struct {
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
}

// NotChecked is something that the verdict says nothing about.
type NotChecked struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}
