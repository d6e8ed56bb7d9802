package prompt

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const maxAnswerBytes = 64 << 10

// Session is where an elicitation stands.
type Session struct {
	schema.Elicitation
	// Pending is every question that is left, for a caller that can ask them at once.
	Pending []schema.OpenQuestion
}

// StartElicitation draws a prompt's questions and keeps them. If most is nil, it is 3.
func StartElicitation(ctx context.Context, ws *workspace.Workspace, text string, most *int) (Session, error) {
	text, err := admit(text)
	if err != nil {
		return Session{}, err
	}
	scored, err := score(ctx, ws, text)
	if err != nil {
		return Session{}, err
	}
	session := store.Elicitation{
		ID: fmt.Sprintf("%012x", rand.Uint64()>>16), Root: ws.Root, Prompt: text, LoggedAs: plain.Clip(text, loggedBytes), TaskType: scored.TaskType,
	}
	if session.Pending, err = draw(ctx, ws.Store, scored.Questions, most, defaultAsked); err != nil {
		return Session{}, err
	}
	return describe(session), ws.Store.AddElicitation(ctx, session)
}

// Answer answers a session's current question, or skips it if the text is empty.
func Answer(ctx context.Context, db *store.Store, id, text string) (Session, error) {
	session, err := update(ctx, db, id, func(session *store.Elicitation) error {
		if session.Finished || len(session.Pending) == 0 {
			return errors.New("the session has no question left to answer")
		}
		if err := answer(session, session.Pending[0].QuestionType, text); err != nil {
			return err
		}
		dropAnswered(session)
		return nil
	})
	return describe(session), err
}

// AnswerAll answers a session's pending questions at once. One with no answer is skipped, unless none has one.
func AnswerAll(ctx context.Context, db *store.Store, id string, answers map[schema.QuestionType]string) (Session, error) {
	session, err := update(ctx, db, id, func(session *store.Elicitation) error {
		if len(answers) == 0 {
			return nil
		}
		for _, question := range slices.Clone(session.Pending) {
			if err := answer(session, question.QuestionType, answers[question.QuestionType]); err != nil {
				return err
			}
		}
		return nil
	})
	return describe(session), err
}

// Finish closes a session, answered or not, and gives its spec. Finishing it again changes nothing.
func Finish(ctx context.Context, db *store.Store, id string) (schema.TaskSpec, error) {
	session, err := update(ctx, db, id, func(session *store.Elicitation) error {
		session.Finished, session.Pending = true, nil
		return nil
	})
	return spec(session.Prompt, session.Answers), err
}

// Spec is the spec of a prompt about which nothing was asked.
func Spec(text string) (schema.TaskSpec, error) {
	text, err := admit(text)
	return spec(text, nil), err
}

func update(ctx context.Context, db *store.Store, id string, change func(*store.Elicitation) error) (store.Elicitation, error) {
	session, err := db.UpdateElicitation(ctx, id, change)
	if errors.Is(err, store.ErrNoElicitation) {
		err = fmt.Errorf("%w in this project: %.40q", err, id)
	}
	return session, err
}

func answer(session *store.Elicitation, to schema.QuestionType, text string) error {
	if len(text) > maxAnswerBytes {
		return fmt.Errorf("the answer is over the limit of %d KiB", maxAnswerBytes>>10)
	}
	session.Pending = slices.DeleteFunc(session.Pending, func(q schema.OpenQuestion) bool { return q.QuestionType == to })
	if text = strings.TrimSpace(text); text != "" {
		session.Answers = append(session.Answers, store.ElicitedAnswer{QuestionType: to, Text: secret.Redact(text)})
	}
	return nil
}

// dropAnswered spares the user the questions that the answers so far have closed in passing.
func dropAnswered(session *store.Elicitation) {
	text := session.Prompt
	for _, each := range session.Answers {
		text += "\n" + each.Text
	}
	isOpen := func(text string) func(schema.QuestionType) bool {
		open := gauge.Score(text, gauge.DefaultWeights(), nil).Questions
		return func(kind schema.QuestionType) bool {
			return slices.ContainsFunc(open, func(q schema.OpenQuestion) bool { return q.QuestionType == kind })
		}
	}
	// One that the text alone never raised is about a missing file, and stays.
	before, now := isOpen(session.Prompt), isOpen(text)
	session.Pending = slices.DeleteFunc(session.Pending, func(q schema.OpenQuestion) bool { return before(q.QuestionType) && !now(q.QuestionType) })
}

func describe(session store.Elicitation) Session {
	state := schema.Elicitation{
		SessionID: session.ID, TaskType: session.TaskType, Answered: len(session.Answers), IsComplete: len(session.Pending) == 0,
		Guidance: "Call loopllm_elicitation_finish.",
	}
	if !state.IsComplete {
		next := session.Pending[0]
		state.Question = &schema.AskedQuestion{Text: next.Question, QuestionType: next.QuestionType, Options: next.Options, InformationGain: next.InformationGain}
		state.Guidance = "Ask the user, and pass their words to loopllm_elicitation_answer."
	}
	return Session{Elicitation: state, Pending: session.Pending}
}

func spec(text string, answers []store.ElicitedAnswer) schema.TaskSpec {
	headings := map[schema.QuestionType]string{
		schema.AskScope: "Scope", schema.AskConstraints: "Requirements", schema.AskFormat: "Result", schema.AskExamples: "Example",
		schema.AskEdgeCases: "Edge cases", schema.AskAudience: "Audience", schema.AskPriority: "Priority",
	}
	result := schema.TaskSpec{RefinedPrompt: text, Constraints: map[string]string{}, QualityCriteria: []string{}, DecompositionHints: gauge.Parts(text)}
	for _, each := range answers {
		result.RefinedPrompt += "\n\n" + headings[each.QuestionType] + ": " + each.Text
		result.Constraints[string(each.QuestionType)] = each.Text
		if slices.Contains([]schema.QuestionType{schema.AskConstraints, schema.AskFormat, schema.AskEdgeCases}, each.QuestionType) {
			result.QualityCriteria = append(result.QualityCriteria, each.Text)
		}
	}
	scored := gauge.Score(result.RefinedPrompt, gauge.DefaultWeights(), nil)
	result.TaskType, result.EstimatedComplexity = scored.TaskType, scored.Complexity
	return result
}
