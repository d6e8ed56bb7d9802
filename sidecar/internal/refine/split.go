package refine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/secret"
)

// Task is one part of a goal. Dependencies holds the ids of other parts.
type Task struct {
	ID, Title, Description string
	Dependencies           []string
}

// ErrBadSplit is wrapped by the error for a model that twice gave no usable tasks.
var ErrBadSplit = errors.New("the model could not split the goal")

const (
	// MaxTasks is the most that a goal is split into.
	MaxTasks   = 20
	usualTasks = 5
	// answerTokens leaves room for models that reason before they answer.
	answerTokens = 8192
)

const splitInstructions = `Split the user's goal into at most %d tasks that together achieve it. Use as few as it needs; one is fine. Do not carry them out, and use no tools.

Answer with one JSON object and nothing else:
{"tasks": [{"id": <a short unique string>, "title": <a few words>, "description": <what to produce, complete in itself>, "dependencies": [<the ids of the tasks whose results it needs>]}]}`

// Split has a model split a goal. The tasks have unique ids, and each comes
// after those it depends on. An unusable answer gets one more try, and then
// ErrBadSplit. The model's own error is wrapped.
func Split(ctx context.Context, model llm.Model, goal string) ([]Task, error) {
	return split(ctx, model, goal, usualTasks)
}

func split(ctx context.Context, model llm.Model, goal string, suggested int) ([]Task, error) {
	if strings.TrimSpace(goal) == "" {
		return nil, errors.New("the goal is empty")
	}
	question := llm.Prompt{System: fmt.Sprintf(splitInstructions, suggested), User: secret.Redact(goal), MaxTokens: answerTokens}
	var problem error
	for range 2 {
		reply, err := model.Complete(ctx, question)
		if err != nil {
			return nil, noAnswer{err}
		}
		var tasks []Task
		if tasks, problem = readTasks(reply.Text); problem == nil {
			return tasks, nil
		}
		question.User += fmt.Sprintf("\n\nYour last answer could not be used: %v. Answer again, with the JSON object alone.", problem)
	}
	return nil, fmt.Errorf("%w: %w", ErrBadSplit, problem)
}

// noAnswer is a model's failure. It keeps secrets in a provider's own words out of results.
type noAnswer struct{ cause error }

func (n noAnswer) Error() string {
	return "the model gave no answer: " + secret.Redact(n.cause.Error())
}
func (n noAnswer) Unwrap() error { return n.cause }
