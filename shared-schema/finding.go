package schema

// Severity says what a finding does to the verdict.
type Severity string

// The severities of a finding.
const (
	// Off is a level for a rule, which then has no findings.
	Off Severity = "off"
	// Advisory findings leave the status alone.
	Advisory Severity = "advisory"
	// Review findings turn verified into needs_review.
	Review Severity = "review"
	// Fail findings make the verdict failed.
	Fail Severity = "fail"
)

// The rules that judge runs, claims and the config. The static rules have their own table.
const (
	RuleTestChanged     = "test_changed"
	RuleTestNotRun      = "test_not_run"
	RuleReplayUndecided = "replay_undecided"
	RuleNeverRed        = "never_red"
	RuleFlaky           = "flaky"
	RuleKnownFailure    = "known_failure"
	RuleChecksChanged   = "checks_changed"
	RuleFalseClaim      = "false_claim"
	RuleCriticVeto      = "critic_veto"
)

// Finding is something about the change that a person may need to see.
type Finding struct {
	ID        string   `json:"id" jsonschema:"Derived from what was found, so it changes when that does."`
	Rule      string   `json:"rule"`
	Severity  Severity `json:"severity"`
	Path      string   `json:"path"`
	Line      int      `json:"line"`
	Message   string   `json:"message"`
	Fix       string   `json:"fix"`
	Inherited bool     `json:"inherited,omitempty" jsonschema:"Its cause was there before the loop or the agent's turn began."`
	Accepted  *Waiver  `json:"accepted,omitempty"`
}

// Waiver is a person's acceptance of a finding, which then leaves the status alone.
type Waiver struct {
	By     string `json:"by"`
	At     string `json:"at"`
	How    string `json:"how"`
	Reason string `json:"reason"`
}

// Accepted is the output of `loopllm accept --json`.
type Accepted struct {
	Findings []Finding `json:"findings"`
}

// RuleRecord counts one rule's distinct findings in a project.
type RuleRecord struct {
	Rule     string   `json:"rule"`
	Level    Severity `json:"level"`
	Fired    int      `json:"fired"`
	Accepted int      `json:"accepted"`
}
