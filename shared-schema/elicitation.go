package schema

// QuestionType is one of the things that a prompt can leave open.
type QuestionType string

// The types of question.
const (
	AskScope       QuestionType = "scope"
	AskFormat      QuestionType = "format"
	AskConstraints QuestionType = "constraints"
	AskExamples    QuestionType = "examples"
	AskAudience    QuestionType = "audience"
	AskPriority    QuestionType = "priority"
	AskEdgeCases   QuestionType = "edge_cases"
)

// OpenQuestion is something that a prompt leaves open.
type OpenQuestion struct {
	Question        string       `json:"question"`
	QuestionType    QuestionType `json:"question_type"`
	Options         []string     `json:"options" jsonschema:"Common answers. Any other will do."`
	InformationGain float64      `json:"information_gain" jsonschema:"How much an answer should help, from 0 to 1."`
}

// AnalyzeArgs are the arguments of loopllm_analyze_prompt.
type AnalyzeArgs struct {
	Prompt       string `json:"prompt"`
	MaxQuestions *int   `json:"max_questions,omitempty" jsonschema:"Default: 5."`
	UnusedModel
	InWorkspace
}

// Analyzed is the result of loopllm_analyze_prompt.
type Analyzed struct {
	Result []OpenQuestion `json:"result"`
}

// ElicitationStartArgs are the arguments of loopllm_elicitation_start.
type ElicitationStartArgs struct {
	Prompt       string `json:"prompt"`
	MaxQuestions *int   `json:"max_questions,omitempty" jsonschema:"Default: 3."`
	UnusedModel
	InWorkspace
}

// ElicitationAnswerArgs are the arguments of loopllm_elicitation_answer.
type ElicitationAnswerArgs struct {
	SessionID string `json:"session_id"`
	Answer    string `json:"answer" jsonschema:"The user's words. Empty skips the question."`
	InWorkspace
}

// ElicitationFinishArgs are the arguments of loopllm_elicitation_finish.
type ElicitationFinishArgs struct {
	SessionID string `json:"session_id"`
	InWorkspace
}

// Elicitation is where a session of questions stands.
type Elicitation struct {
	SessionID  string         `json:"session_id"`
	TaskType   string         `json:"task_type"`
	Question   *AskedQuestion `json:"question,omitempty" jsonschema:"Absent once the session is complete."`
	IsComplete bool           `json:"is_complete"`
	Answered   int            `json:"answered" jsonschema:"How many answers it has, with those given in the host's own form."`
	Guidance   string         `json:"guidance"`
}

// AskedQuestion is the question that a session waits on.
type AskedQuestion struct {
	Text            string       `json:"text"`
	QuestionType    QuestionType `json:"question_type"`
	Options         []string     `json:"options"`
	InformationGain float64      `json:"information_gain"`
}

// ElicitationFinished is the result of loopllm_elicitation_finish.
type ElicitationFinished struct {
	SessionID string   `json:"session_id"`
	Spec      TaskSpec `json:"spec"`
	Guidance  string   `json:"guidance"`
}

// TaskSpec is a prompt together with the answers to its questions.
type TaskSpec struct {
	TaskType            string            `json:"task_type"`
	RefinedPrompt       string            `json:"refined_prompt"`
	Constraints         map[string]string `json:"constraints" jsonschema:"The answers, by question type."`
	QualityCriteria     []string          `json:"quality_criteria"`
	DecompositionHints  []string          `json:"decomposition_hints" jsonschema:"The separate things that the prompt asks for, if there are several."`
	EstimatedComplexity float64           `json:"estimated_complexity"`
}

// QuestionEffect is how loops went after one type of question was answered.
type QuestionEffect struct {
	QuestionType   QuestionType `json:"question_type"`
	AskedCount     int          `json:"asked_count" jsonschema:"How often it was answered in a finished session."`
	PositiveImpact int          `json:"positive_impact" jsonschema:"The next loop converged."`
	NegativeImpact int          `json:"negative_impact" jsonschema:"The next loop ended without converging."`
	Effectiveness  float64      `json:"effectiveness" jsonschema:"The estimated chance that the next loop converges."`
}
