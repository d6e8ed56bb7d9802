package schema

// ShipVerdict is a reviewer's answer.
type ShipVerdict string

// The answers of a reviewer.
const (
	Ship   ShipVerdict = "ship"
	NoShip ShipVerdict = "no-ship"
)

// ReviewerFinding is one thing that a reviewer found.
type ReviewerFinding struct {
	Path     string `json:"path,omitempty"`
	Line     int    `json:"line,omitempty"`
	Severity string `json:"severity,omitempty" jsonschema:"A word, such as blocker, major or minor."`
	Message  string `json:"message"`
}

// TreeReview is a reviewer's verdict on one frozen tree. The reviewer's name, summary and findings are its own words: show them as text.
type TreeReview struct {
	ID       string            `json:"id"`
	Verdict  ShipVerdict       `json:"verdict"`
	Reviewer string            `json:"reviewer" jsonschema:"What the client calls itself."`
	Summary  string            `json:"summary"`
	Findings []ReviewerFinding `json:"findings"`
	TaskID   string            `json:"task_id"`
	Tree     string            `json:"tree"`
	Base     string            `json:"base"`
	Branch   string            `json:"branch"`
	Head     string            `json:"head"`
	At       string            `json:"at"`
	Stale    bool              `json:"stale" jsonschema:"It is about another tree."`
	VetoID   string            `json:"veto_id,omitempty" jsonschema:"The id of the finding that a no-ship raises."`
	Accepted *Waiver           `json:"accepted,omitempty" jsonschema:"A person has overruled the veto."`
}

// BrokerSubmitArgs are the parameters of submit_review.
type BrokerSubmitArgs struct {
	WorkspaceToken string            `json:"workspace_token"`
	Verdict        ShipVerdict       `json:"verdict" jsonschema:"no-ship is a veto: give it for a defect, never for style."`
	Summary        string            `json:"summary,omitempty" jsonschema:"At most 8,000 bytes."`
	Findings       []ReviewerFinding `json:"findings,omitempty" jsonschema:"At most 100, the gravest first."`
	Reviewer       string            `json:"reviewer,omitempty" jsonschema:"Your model's name."`
	RequestID      string            `json:"request_id,omitempty" jsonschema:"Not needed: the same review again is a retry."`
}

// BrokerSubmitted is the result of submit_review.
type BrokerSubmitted struct {
	TreeReview
	AlreadyApplied bool        `json:"already_applied"`
	Scope          BrokerScope `json:"scope"`
}
