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
	Status        Status        `json:"status"`
	Score         float64       `json:"score" jsonschema:"Progress from 0 to 1. It never changes the status."`
	Summary       string        `json:"summary"`
	Root          string        `json:"root" jsonschema:"The working tree that was judged."`
	Tree          string        `json:"tree" jsonschema:"The git tree id of the snapshot."`
	Base          string        `json:"base" jsonschema:"The commit the change is judged against; empty if there is none."`
	BaseReason    string        `json:"base_reason,omitempty"`
	ChangedFiles  int           `json:"changed_files"`
	EmptyChange   bool          `json:"empty_change"`
	SubsetPassed  bool          `json:"subset_passed,omitempty" jsonschema:"The checks that a plan's node named have passed. The rest were not run."`
	Checks        []CheckResult `json:"checks"`
	Findings      []Finding     `json:"findings"`
	NotChecked    []NotChecked  `json:"not_checked"`
	Notes         []string      `json:"notes,omitempty"`
	RedGreen      *RedGreen     `json:"red_green,omitempty"`
	Critic        *Critique     `json:"critic,omitempty"`
	CDVMode       CDVMode       `json:"cdv_mode"`
	CDVModeReason string        `json:"cdv_mode_reason" jsonschema:"Why the critic did not judge."`
}

// RedGreen says how the change's new tests fare on the base's code. One that
// passes there too does not show that the change works.
type RedGreen struct {
	NewTests     int `json:"new_tests"`
	FailedOnBase int `json:"failed_on_base"`
	PassedOnBase int `json:"passed_on_base"`
	Unknown      int `json:"unknown"`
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
	Name        string            `json:"name"`
	Status      CheckStatus       `json:"status"`
	Cause       Cause             `json:"cause,omitempty"`
	Reason      string            `json:"reason,omitempty"`
	Passed      int               `json:"passed"`
	Failed      int               `json:"failed"`
	Skipped     int               `json:"skipped"`
	Errors      int               `json:"errors,omitempty" jsonschema:"Build, collection and suite errors, which the other counts leave out."`
	Known       int               `json:"known,omitempty" jsonschema:"How many of the failed tests a person has accepted as known failures."`
	Failures    []Failure         `json:"failures,omitempty" jsonschema:"The first errors and failing tests. The counts cover them all."`
	Broken      bool              `json:"broken,omitempty" jsonschema:"A stop hook found that it, or one of its tests, passed before the agent's turn."`
	Reused      bool              `json:"reused,omitempty" jsonschema:"This is an earlier pass on the same tree."`
	Run         string            `json:"run,omitempty"`
	Source      string            `json:"source,omitempty" jsonschema:"Where the test results were read from."`
	ExitCode    int               `json:"exit_code"`
	OutputLines int               `json:"output_lines,omitempty" jsonschema:"How much a check printed that failed without running a test. Less is progress."`
	DurationMS  int64             `json:"duration_ms"`
	LogDigest   string            `json:"log_digest,omitempty" jsonschema:"sha256: and the digest of that file."`
	Log         string            `json:"log,omitempty" jsonschema:"The file that holds the check's output."`
	Profiles    []CoverageProfile `json:"profiles,omitempty" jsonschema:"The coverage profiles that this run wrote."`
}

// CoverageProfile is a file as a check left it.
type CoverageProfile struct {
	Path  string `json:"path" jsonschema:"From the root, if it lies there."`
	Dir   string `json:"dir,omitempty" jsonschema:"The check's folder."`
	Stamp string `json:"stamp" jsonschema:"Its size and time, by which a later write shows."`
}

// Failure is a failing test, or an error that kept tests from running.
type Failure struct {
	Name    string `json:"name"`
	Suite   string `json:"suite,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	Origin  Origin `json:"origin,omitempty"`
	Broken  bool   `json:"broken,omitempty" jsonschema:"A stop hook found that it passed before the agent's turn."`
}

// Origin says whether a failing test also fails on the base.
type Origin string

// The origins of a failure.
const (
	OriginNew     Origin = "new"
	OriginBase    Origin = "base"
	OriginUnknown Origin = "unknown"
)

// NotChecked is something that the verdict says nothing about.
type NotChecked struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// ExecutedTests are the tests of one suite and file that a check executed. Later
// runs are compared with them.
type ExecutedTests struct {
	Suite  string   `json:"suite"`
	File   string   `json:"file,omitempty"`
	Passed []string `json:"passed,omitempty"`
	Failed []string `json:"failed,omitempty"`
}
