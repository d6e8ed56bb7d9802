package schema

// ReceiptType is the predicate type of the in-toto statements that PromptLoop signs.
const ReceiptType = "urn:loopllm:receipt:v1"

// Receipt is the signed record of a verdict: the predicate of an in-toto
// statement whose subject is the tree. It holds no prompt, log, secret or local path.
type Receipt struct {
	Tree           string         `json:"tree"`
	Status         Status         `json:"status"`
	Score          float64        `json:"score"`
	Base           string         `json:"base" jsonschema:"The commit that the change was judged against."`
	BaseTree       string         `json:"base_tree"`
	StartTree      string         `json:"start_tree,omitempty" jsonschema:"The second base, in a loop."`
	Patches        ReceiptPatches `json:"patches"`
	Goal           string         `json:"goal,omitempty" jsonschema:"The start of the goal's first line."`
	PolicyDigest   string         `json:"policy_digest" jsonschema:"Identifies the checks and rule levels in force."`
	Checks         []ReceiptCheck `json:"checks"`
	Findings       []Finding      `json:"findings"`
	NotChecked     []NotChecked   `json:"not_checked"`
	Critic         *ReceiptCritic `json:"critic,omitempty"`
	ReviewerVeto   string         `json:"reviewer_veto,omitempty" jsonschema:"Set if this records a reviewer's veto, and no run: the id of its finding."`
	FailedAttempts int            `json:"failed_attempts" jsonschema:"The verdicts in a row before this one, in its working tree, that were not verified."`
	Host           string         `json:"host" jsonschema:"The agent host that asked, or cli."`
	Platform       string         `json:"platform"`
	Version        string         `json:"version"`
	Signer         string         `json:"signer" jsonschema:"The public key, as signers lists it."`
	At             string         `json:"at"`
}

// ReceiptPatches identify a verified change apart from the lines around it, to know it after a rebase.
type ReceiptPatches struct {
	Branch string `json:"branch,omitempty" jsonschema:"The change since the base."`
	Last   string `json:"last,omitempty" jsonschema:"Its last commit, or what was not yet committed."`
}

// ReceiptCheck is one check of a receipt.
type ReceiptCheck struct {
	Name      string      `json:"name"`
	Run       string      `json:"run"`
	Status    CheckStatus `json:"status"`
	Passed    int         `json:"passed"`
	Failed    int         `json:"failed"`
	Skipped   int         `json:"skipped"`
	Known     int         `json:"known,omitempty"`
	ExitCode  int         `json:"exit_code"`
	LogDigest string      `json:"log_digest,omitempty"`
}

// ReceiptCritic is the critic of a receipt.
type ReceiptCritic struct {
	Model        string  `json:"model"`
	Score        float64 `json:"score"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
}

// Coverage is how a receipt relates to a commit.
type Coverage string

// The ways a commit is covered.
const (
	// CoverageExact is a receipt for the commit's own tree.
	CoverageExact Coverage = "exact"
	// CoverageIncluded is an exact receipt for a later commit of the range.
	CoverageIncluded Coverage = "included"
	// CoverageRebased is a receipt for the same patch on another tree.
	CoverageRebased Coverage = "rebased"
	CoverageNone    Coverage = "none"
)

// AuditedCommit is one commit and how it was verified.
type AuditedCommit struct {
	Commit   string   `json:"commit"`
	Subject  string   `json:"subject"`
	Tree     string   `json:"tree"`
	Coverage Coverage `json:"coverage"`
	Status   Status   `json:"status"`
	Via      string   `json:"via,omitempty" jsonschema:"The later commit whose receipt covers this one."`
	Receipt  *Receipt `json:"receipt,omitempty" jsonschema:"Its own receipt, if it has one."`
	Problem  string   `json:"problem,omitempty" jsonschema:"Why the gate would refuse it."`
	Fix      string   `json:"fix,omitempty"`
}

// Audit is the output of `loopllm audit --json`.
type Audit struct {
	Since   string          `json:"since"`
	Head    string          `json:"head"`
	Commits []AuditedCommit `json:"commits" jsonschema:"Newest first."`
	Total   int             `json:"total" jsonschema:"How many commits the range has."`
	Waivers []Finding       `json:"waivers"`
	Pauses  []Pause         `json:"pauses,omitempty" jsonschema:"When this machine's hooks were off since the range began."`
	Reviews []TreeReview    `json:"reviews,omitempty" jsonschema:"This machine's reviews of the range and of the work on top of it, newest first."`
	Notes   []string        `json:"notes,omitempty"`
}

// GateResult is the gate's answer.
type GateResult string

// The results of the gate.
const (
	GatePass GateResult = "pass"
	GateFail GateResult = "fail"
)

// Gate is the output of `loopllm audit-gate --json`.
type Gate struct {
	Result   GateResult `json:"result"`
	Enforced bool       `json:"enforced" jsonschema:"Whether a fail is also exit code 1."`
	Enrolled bool       `json:"enrolled"`
	Summary  string     `json:"summary"`
	Warning  string     `json:"warning,omitempty" jsonschema:"How the branch edits the signers. It does not change the result."`
	Audit
	Verdict *Verdict `json:"verdict,omitempty" jsonschema:"The gate's own, under --rerun."`
}
