// Package critic is Channel B: a model reads the real diff and may veto it.
package critic

import (
	"context"
	"errors"
	"fmt"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/secret"
)

// VetoBelow is the score under which the critic vetoes.
const VetoBelow = 0.5

// ErrIncoherent is wrapped by the error for an answer that holds no judgement.
var ErrIncoherent = errors.New("the critic's answer is incoherent")

// FileDiff is one file's unified diff. Patch is empty if it was too large or binary.
type FileDiff struct{ Path, Patch string }

// Case is what the critic is asked to judge.
type Case struct {
	Goal     string
	Criteria []string
	Diff     []FileDiff
	// Text is the artifact of a text-only loop.
	Text   string
	Checks []schema.CheckResult
}

// maxAnswerTokens leaves room for models that reason before they answer.
const maxAnswerTokens = 4096

// Review asks the model to judge a case, in a prompt of about tokenBudget
// tokens at most (zero for the default). The same case gives the same prompt.
func Review(ctx context.Context, model llm.Model, c Case, tokenBudget int) (schema.Critique, error) {
	if tokenBudget <= 0 {
		tokenBudget = llm.DefaultTokenBudget
	}
	prompt, leftOut := buildPrompt(c, max(tokenBudget, llm.MinTokenBudget)*bytesPerToken)
	started := time.Now()
	reply, err := model.Complete(ctx, prompt)
	if err != nil {
		return schema.Critique{}, fmt.Errorf("the critic gave no answer: %w", redacted{err})
	}
	duration := time.Since(started)
	judged, err := readAnswer(reply.Text, prompt.User)
	if err != nil {
		return schema.Critique{}, fmt.Errorf("%w: %w", ErrIncoherent, err)
	}
	critique := schema.Critique{
		Model: clean(reply.Model, 100), Score: judged.score, Veto: judged.score < VetoBelow,
		Deficiencies: cleanDeficiencies(judged.deficiencies), Feedback: clean(judged.feedback, maxFeedback),
		InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens,
		DurationMS: duration.Milliseconds(), LeftOut: leftOut,
	}
	if critique.InputTokens <= 0 {
		critique.InputTokens, critique.TokensEstimated = estimateTokens(prompt.System+prompt.User), true
	}
	if critique.OutputTokens <= 0 {
		critique.OutputTokens, critique.TokensEstimated = estimateTokens(reply.Text), true
	}
	return critique, nil
}

// redacted keeps secrets in a provider's own words out of the verdict.
type redacted struct{ cause error }

func (r redacted) Error() string { return secret.Redact(r.cause.Error()) }
func (r redacted) Unwrap() error { return r.cause }
