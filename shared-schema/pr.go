package schema

// ReviewArgs are the arguments of loopllm_review_pr and `loopllm review-pr`.
type ReviewArgs struct {
	Base        string   `json:"base,omitempty"`
	Title       string   `json:"title,omitempty"`
	Body        *string  `json:"body,omitempty"`
	Commits     []string `json:"commits,omitempty" jsonschema:"Planned messages"`
	LinkedIssue int      `json:"linked_issue,omitempty"`
	Only        string   `json:"only,omitempty" jsonschema:"A section's name"`
	Workspace   string   `json:"workspace,omitempty"`
}

// ReviewStatus is how a review, a section or a policy's rule ended.
type ReviewStatus string

// The statuses of a review. Only a section or a rule is skipped, which lowers nothing.
const (
	ReviewPass    ReviewStatus = "pass"
	ReviewWarn    ReviewStatus = "warn"
	ReviewFail    ReviewStatus = "fail"
	ReviewSkipped ReviewStatus = "skipped"
)

// PullReview is the review of a branch before it is pushed.
type PullReview struct {
	OverallStatus ReviewStatus    `json:"overallStatus" jsonschema:"The worst status of any section, or warn if all were skipped."`
	Summary       string          `json:"summary"`
	Base          string          `json:"base" jsonschema:"The branch or revision that the change is to be merged into."`
	MergeBase     string          `json:"merge_base"`
	Tree          string          `json:"tree" jsonschema:"The git tree id of the snapshot."`
	Sections      []ReviewSection `json:"sections"`
	Fixes         []ReviewFix     `json:"fixes" jsonschema:"What to do, in order."`
	StillRunning  bool            `json:"still_running,omitempty" jsonschema:"The checks have not finished. Call again."`
	Shortened     bool            `json:"shortened,omitempty" jsonschema:"Lists were cut to fit. Ask for one section, or run the command."`
}

// ReviewSection is one part of a review. It has at most the data that bears its name.
type ReviewSection struct {
	Name     string          `json:"name"`
	Status   ReviewStatus    `json:"status"`
	Reason   string          `json:"reason"`
	Findings []ReviewFinding `json:"findings"`
	More     int             `json:"more,omitempty" jsonschema:"How many further findings are not listed."`

	Verification *ReviewedVerdict `json:"verification,omitempty"`
	Branch       *BranchState     `json:"branch,omitempty"`
	Tests        *TestEvidence    `json:"tests,omitempty"`
	Slop         *SlopRisk        `json:"slop,omitempty"`
	Text         *TextReview      `json:"text,omitempty"`
	Policy       *PolicyResult    `json:"policy,omitempty"`
}

// ReviewSeverity is what a finding does to its section.
type ReviewSeverity string

// The severities of a review's findings. A note lowers nothing.
const (
	ReviewNote    ReviewSeverity = "note"
	ReviewWarning ReviewSeverity = "warn"
	ReviewFailure ReviewSeverity = "fail"
)

// ReviewFinding is one thing that a section found.
type ReviewFinding struct {
	Rule     string         `json:"rule"`
	Severity ReviewSeverity `json:"severity"`
	Path     string         `json:"path,omitempty"`
	Line     int            `json:"line,omitempty"`
	Message  string         `json:"message"`
	Fix      string         `json:"fix,omitempty"`
}

// ReviewFix is one step that answers one or more findings.
type ReviewFix struct {
	Section   string         `json:"section"`
	Severity  ReviewSeverity `json:"severity"`
	Step      string         `json:"step"`
	Where     string         `json:"where,omitempty"`
	RerunWhen string         `json:"rerun_when"`
}

// ReviewedVerdict is the verdict on the reviewed tree, in brief.
type ReviewedVerdict struct {
	Status Status          `json:"status"`
	Reused bool            `json:"reused" jsonschema:"Every check had already passed on this tree."`
	Checks []ReviewedCheck `json:"checks"`
}

// ReviewedCheck is how one check ended.
type ReviewedCheck struct {
	Name   string      `json:"name"`
	Status CheckStatus `json:"status"`
	Passed int         `json:"passed"`
	Failed int         `json:"failed"`
}

// BranchState is where a branch stands against its base, as last fetched.
type BranchState struct {
	Name   string `json:"name" jsonschema:"Empty if HEAD is detached."`
	Base   string `json:"base"`
	Ahead  int    `json:"ahead"`
	Behind int    `json:"behind"`
	// Conflicts is empty, with a reason in ConflictsUnknown, if git cannot tell.
	Conflicts        []string    `json:"conflicts" jsonschema:"The files that a merge with the base would conflict in."`
	ConflictsUnknown string      `json:"conflicts_unknown,omitempty" jsonschema:"Why conflicts were not looked for."`
	Uncommitted      []string    `json:"uncommitted"`
	Size             *ChangeSize `json:"size,omitempty"`
}

// ChangeSize is how much there is to review.
type ChangeSize struct {
	Files   int    `json:"files"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	ToRead  int    `json:"lines_to_read" jsonschema:"Changed lines outside deleted, lock, generated, vendored and fixture files."`
	Burden  string `json:"burden" jsonschema:"low, medium or high."`
}

// TestEvidence says which changed code has tests.
type TestEvidence struct {
	Files      []TestedFile   `json:"files" jsonschema:"The source files whose logic changed, the least tested first."`
	RedGreen   *RedGreen      `json:"red_green,omitempty"`
	Coverage   *PatchCoverage `json:"coverage,omitempty"`
	NoCoverage string         `json:"no_coverage,omitempty" jsonschema:"Why there is no coverage."`
	Boundaries []Boundary     `json:"boundaries,omitempty" jsonschema:"Cases worth a test. They lower nothing."`
}

// TestLink is the best sign that a file's change is tested.
type TestLink string

// The signs of a test, weakest first.
const (
	// LinkNone means that no test is known, or that a profile shows too little of the change running.
	LinkNone TestLink = "none"
	// LinkExisting is an unchanged test that is named after the file.
	LinkExisting TestLink = "existing_test"
	// LinkChanged is a test that the change adds to, and that is named after the file or names its code.
	LinkChanged TestLink = "changed_test"
	// LinkCovered means that a profile shows the changed lines running.
	LinkCovered TestLink = "covered"
)

// TestedFile is a source file whose logic changed.
type TestedFile struct {
	Path      string   `json:"path"`
	Evidence  TestLink `json:"evidence"`
	Test      string   `json:"test,omitempty"`
	Uncovered string   `json:"uncovered,omitempty" jsonschema:"The changed lines that did not run, such as 4-6, 9."`
}

// PatchCoverage counts the changed lines that a profile has a record of.
type PatchCoverage struct {
	Covered  int      `json:"covered"`
	Total    int      `json:"total"`
	Percent  float64  `json:"percent"`
	Profiles []string `json:"profiles"`
}

// Boundary is a new condition whose edge is worth a test.
type Boundary struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Kind string `json:"kind" jsonschema:"limit, empty, null or index."`
	Hint string `json:"hint"`
}

// SlopRisk is how much a change looks like careless output.
type SlopRisk struct {
	Risk         float64  `json:"risk" jsonschema:"From 0 to 1."`
	Band         string   `json:"band" jsonschema:"clean, low, elevated or high."`
	Improvements []string `json:"improvements"`
}

// TextReview is what the text was held against.
type TextReview struct {
	Commits    int      `json:"commits"`
	Convention string   `json:"convention,omitempty" jsonschema:"The form of the repository's commit subjects, if it has one."`
	Template   string   `json:"template,omitempty"`
	Issues     []string `json:"issues" jsonschema:"The issues that the text refers to."`
}

// PolicyResult is how each of the policy's rules ended.
type PolicyResult struct {
	Source string       `json:"source" jsonschema:"The base that the policy was read from, or working tree."`
	Rules  []RuleResult `json:"rules"`
}

// RuleResult is how one rule of the policy ended, and why.
type RuleResult struct {
	Rule   string       `json:"rule"`
	Mode   PolicyMode   `json:"mode"`
	Status ReviewStatus `json:"status"`
	Reason string       `json:"reason"`
}

// DraftArgs are the arguments of loopllm_draft_pr and `loopllm draft-pr`.
type DraftArgs struct {
	Base        string `json:"base,omitempty" jsonschema:"The branch to merge into. Default: the default branch."`
	Title       string `json:"title,omitempty" jsonschema:"Default: from the commits."`
	LinkedIssue int    `json:"linked_issue,omitempty" jsonschema:"The issue that the pull request closes."`
	Template    string `json:"template,omitempty" jsonschema:"The file name of one of several templates."`
	Workspace   string `json:"workspace,omitempty" jsonschema:"Absolute path of the checkout or worktree you work in."`
}

// PullDraft is a pull request that has not been opened.
type PullDraft struct {
	Title    string   `json:"title"`
	Body     string   `json:"body"`
	Base     string   `json:"base"`
	Template string   `json:"template,omitempty"`
	Status   Status   `json:"status" jsonschema:"The verdict that the body reports; unverified if this tree has none."`
	Command  string   `json:"command" jsonschema:"The gh command that would open it, for a POSIX shell. It has not been run."`
	Warnings []string `json:"warnings" jsonschema:"For the author. They are not part of the body."`
}
