package schema

// NodeState is where a plan's node stands.
type NodeState string

// The states of a node. NodeVerified means that it passed; its evidence says on what.
const (
	NodePending  NodeState = "pending"
	NodeReady    NodeState = "ready"
	NodeRunning  NodeState = "running"
	NodeVerified NodeState = "verified"
	NodeFailed   NodeState = "failed"
	NodeSkipped  NodeState = "skipped"
)

// NodeEvidence is what a node passed on. Only EvidenceChecks gives it the status verified.
type NodeEvidence string

// The kinds of evidence.
const (
	EvidenceChecks     NodeEvidence = "checks"
	EvidenceSomeChecks NodeEvidence = "some_checks"
	EvidenceNoChange   NodeEvidence = "no_change"
	EvidenceText       NodeEvidence = "text"
	EvidenceSelfReport NodeEvidence = "self_report"
	EvidenceImported   NodeEvidence = "imported"
)

// PlanState is where a plan stands as a whole.
type PlanState string

// The states of a plan.
const (
	PlanOpen        PlanState = "open"
	PlanNeedsPerson PlanState = "needs_person"
	PlanComplete    PlanState = "complete"
	PlanMerged      PlanState = "merged"
)

// PlanProgress sums up a plan.
type PlanProgress struct {
	State    PlanState      `json:"state" jsonschema:"complete means that every node has passed or was skipped, and the merge is still to come."`
	Percent  int            `json:"percent" jsonschema:"The share of nodes that have passed or were skipped."`
	Total    int            `json:"total"`
	Pending  int            `json:"pending"`
	Ready    int            `json:"ready"`
	Running  int            `json:"running"`
	Passed   int            `json:"passed"`
	Failed   int            `json:"failed"`
	Skipped  int            `json:"skipped"`
	Evidence map[string]int `json:"evidence" jsonschema:"How many nodes passed on each kind of evidence."`
}

// PlanStanding is what every answer says of its plan.
type PlanStanding struct {
	Progress          PlanProgress `json:"progress"`
	NeedsPerson       bool         `json:"needs_person" jsonschema:"A node has used all its attempts."`
	NeedsPersonReason string       `json:"needs_person_reason,omitempty"`
}

// NodeSpec is a node as an agent gives it.
type NodeSpec struct {
	ID               string         `json:"id,omitempty"`
	Title            string         `json:"title,omitempty"`
	Role             string         `json:"role,omitempty"`
	Description      string         `json:"description,omitempty"`
	Dependencies     []string       `json:"dependencies,omitempty" jsonschema:"Ids or titles."`
	Checks           []string       `json:"checks,omitempty" jsonschema:"Names of the checks to pass. Default: all."`
	MaxAttempts      *int           `json:"max_attempts,omitempty" jsonschema:"1 to 10. Default: 3."`
	Artifact         Artifact       `json:"artifact,omitempty" jsonschema:"text if no file will change."`
	EvaluatorType    Evaluator      `json:"evaluator_type,omitempty"`
	EvaluatorKwargs  map[string]any `json:"evaluator_kwargs,omitempty"`
	QualityCriteria  []string       `json:"quality_criteria,omitempty"`
	RequiredPatterns []string       `json:"required_patterns,omitempty"`
}

// PlanNode is a node and how far it has come.
type PlanNode struct {
	NodeSpec
	Position       int          `json:"position" jsonschema:"In dependency order, from 0."`
	State          NodeState    `json:"state"`
	Status         Status       `json:"status" jsonschema:"Of its last attempt. A node that passed on less than the checks is unverified."`
	Evidence       NodeEvidence `json:"evidence,omitempty"`
	AttemptsUsed   int          `json:"attempts_used"`
	VerifiedScore  float64      `json:"verified_score"`
	VerifiedOutput string       `json:"verified_output"`
	Deficiencies   []string     `json:"deficiencies"`
	Root           string       `json:"root,omitempty" jsonschema:"The working tree where it was judged."`
	Agent          string       `json:"agent,omitempty" jsonschema:"Who has claimed it."`
	SkipReason     string       `json:"skip_reason,omitempty"`
}

// DagCompileArgs are the arguments of loopllm_dag_compile.
type DagCompileArgs struct {
	Goal      string     `json:"goal"`
	Nodes     []NodeSpec `json:"nodes,omitempty" jsonschema:"Default: have the goal split."`
	TaskType  string     `json:"task_type,omitempty"`
	ModelID   string     `json:"model_id,omitempty"`
	Workspace string     `json:"workspace,omitempty" jsonschema:"Absolute path of your worktree."`
}

// Dag is the result of loopllm_dag_status.
type Dag struct {
	RunID        string              `json:"run_id"`
	Goal         string              `json:"goal"`
	TaskType     string              `json:"task_type"`
	ModelID      string              `json:"model_id"`
	Root         string              `json:"root"`
	Closed       bool                `json:"closed"`
	MergedOutput string              `json:"merged_output" jsonschema:"Its start, once the plan is merged."`
	Ready        []string            `json:"ready" jsonschema:"The first nodes that an agent could claim."`
	Nodes        map[string]PlanNode `json:"nodes" jsonschema:"One page, with long texts and lists shortened."`
	NextOffset   int                 `json:"next_offset,omitempty" jsonschema:"Set if more nodes follow."`
	PlanStanding
	Guidance string `json:"guidance"`
}

// DagCompiled is the result of loopllm_dag_compile.
type DagCompiled struct {
	Dag
	Mode            string           `json:"mode,omitempty" jsonschema:"agent_execute if no plan was made, because the agent must split the goal."`
	Instructions    string           `json:"instructions,omitempty"`
	Checks          []string         `json:"checks" jsonschema:"The names of the approved checks."`
	SimilarEpisodes []SimilarEpisode `json:"similar_episodes"`
}

// DagReadyArgs are the arguments of loopllm_dag_ready.
type DagReadyArgs struct {
	RunID string `json:"run_id"`
	Limit int    `json:"limit,omitempty" jsonschema:"1 if others share the plan."`
	Agent string `json:"agent,omitempty" jsonschema:"Your name among subagents."`
}

// DagFrontier is the result of loopllm_dag_ready.
type DagFrontier struct {
	RunID    string         `json:"run_id"`
	Frontier []FrontierNode `json:"frontier" jsonschema:"The nodes that the caller has claimed. progress.ready counts those that are still free."`
	PlanStanding
	Guidance string `json:"guidance"`
}

// FrontierNode is a node to work on.
type FrontierNode struct {
	NodeID       string            `json:"node_id"`
	Title        string            `json:"title"`
	Role         string            `json:"role"`
	Instructions string            `json:"instructions"`
	Description  string            `json:"description"`
	Inputs       map[string]string `json:"inputs" jsonschema:"The output of its first dependencies, shortened."`
	Evaluator    NodeEvaluator     `json:"evaluator"`
	AttemptsLeft int               `json:"attempts_left"`
	Deficiencies []string          `json:"deficiencies,omitempty" jsonschema:"Of its last attempt."`
}

// NodeEvaluator is what a node must meet.
type NodeEvaluator struct {
	Type             Evaluator      `json:"type"`
	Artifact         Artifact       `json:"artifact"`
	Checks           []string       `json:"checks,omitempty"`
	Kwargs           map[string]any `json:"kwargs,omitempty"`
	QualityCriteria  []string       `json:"quality_criteria,omitempty"`
	RequiredPatterns []string       `json:"required_patterns,omitempty"`
}

// DagSubmitArgs are the arguments of loopllm_dag_submit.
type DagSubmitArgs struct {
	RunID      string `json:"run_id"`
	NodeID     string `json:"node_id"`
	StepOutput string `json:"step_output" jsonschema:"What you did, or a text node's text."`
	NoChange   bool   `json:"no_change,omitempty" jsonschema:"It needed no edit."`
	Workspace  string `json:"workspace,omitempty" jsonschema:"Absolute path of your worktree."`
}

// DagSubmitted is the result of loopllm_dag_submit.
type DagSubmitted struct {
	RunID  string `json:"run_id"`
	NodeID string `json:"node_id"`
	Verdict
	StillRunning bool         `json:"still_running,omitempty" jsonschema:"The checks have not finished. Call again; no attempt was spent."`
	Accepted     bool         `json:"accepted"`
	Evidence     NodeEvidence `json:"evidence,omitempty"`
	Deficiencies []string     `json:"deficiencies"`
	NodeState    NodeState    `json:"node_state"`
	AttemptsUsed int          `json:"attempts_used"`
	AttemptsLeft int          `json:"attempts_left"`
	DagComplete  bool         `json:"dag_complete"`
	ReadyNext    []string     `json:"ready_next" jsonschema:"The first nodes that the caller could take up."`
	PlanStanding
	Guidance string `json:"guidance"`
}

// DagStatusArgs are the arguments of loopllm_dag_status.
type DagStatusArgs struct {
	RunID  string `json:"run_id"`
	NodeID string `json:"node_id,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// DagMergeArgs are the arguments of loopllm_dag_merge.
type DagMergeArgs struct {
	RunID     string `json:"run_id"`
	Workspace string `json:"workspace,omitempty" jsonschema:"Absolute path of your worktree."`
}

// DagMerged is the result of loopllm_dag_merge.
type DagMerged struct {
	RunID string `json:"run_id"`
	Verdict
	StillRunning bool         `json:"still_running,omitempty" jsonschema:"The checks have not finished. Call again."`
	Merged       bool         `json:"merged" jsonschema:"The whole has passed, and the plan is closed."`
	MergedOutput string       `json:"merged_output" jsonschema:"The nodes' outputs in dependency order. It ends in … if it was shortened."`
	NodeCount    int          `json:"node_count"`
	Progress     PlanProgress `json:"progress"`
	Guidance     string       `json:"guidance"`
}

// PlanCard sums up a plan for a person.
type PlanCard struct {
	ID       string `json:"id"`
	Goal     string `json:"goal"`
	Root     string `json:"root"`
	Status   Status `json:"status" jsonschema:"Of the merge. It is unverified until then, and if a node was skipped or none changed a file."`
	Revision int    `json:"revision" jsonschema:"Rises with each change of the plan or its nodes."`
	PlanStanding
	CreatedAt string `json:"created_at"`
	UpdatedAt string `json:"updated_at"`
}

// PlanCards is the output of `loopllm plans --json`.
type PlanCards struct {
	Plans []PlanCard `json:"plans" jsonschema:"The most recently active first."`
}

// PlanDetail is a plan with all its nodes.
type PlanDetail struct {
	Plan  PlanCard   `json:"plan"`
	Nodes []PlanNode `json:"nodes" jsonschema:"In dependency order, with long texts and lists shortened."`
}

// PlanArgs names a plan to the editor's sidecar.
type PlanArgs struct {
	Root string `json:"root"`
	ID   string `json:"id"`
}

// PlanNodeArgs asks to retry or skip a node.
type PlanNodeArgs struct {
	PlanArgs
	Node   string `json:"node"`
	Reason string `json:"reason,omitempty" jsonschema:"Needed for a skip."`
}
