// Package loop runs an agent's task as steps, each judged and checkpointed. It
// keeps nothing in memory, so any process can continue any loop.
package loop

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/stopping"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const (
	defaultThreshold = 0.8
	maxSettingsBytes = 64 << 10
	maxListItems     = 50
)

// Start opens a loop in a workspace.
func Start(ctx context.Context, ws *workspace.Workspace, args schema.LoopStartArgs) (schema.LoopStarted, error) {
	loop, err := Draft(args, ws)
	if err != nil {
		return schema.LoopStarted{}, err
	}
	checks := []string{}
	if ws.Repo != nil {
		if checks, err = verify.ApprovedChecks(ws); err != nil {
			return schema.LoopStarted{}, err
		}
		now, err := verify.Now(ctx, ws)
		if err != nil {
			return schema.LoopStarted{}, err
		}
		loop.Start = &now
	}
	learned, err := makePlan(ctx, ws.Store, &loop, costWeight(args.CostWeight))
	if err != nil {
		return schema.LoopStarted{}, err
	}
	similar, err := memory.Similar(ctx, ws.Store, loop.Goal)
	if err != nil {
		return schema.LoopStarted{}, err
	}
	started := schema.LoopStarted{
		SessionID: loop.ID, Goal: loop.Goal, TaskType: loop.TaskType, ModelID: loop.ModelID, Root: loop.Root,
		Artifact: loop.Artifact, Checks: checks, SuggestedBudget: loop.Budget, QualityThreshold: loop.Threshold,
		Confidence: learned.Confidence, TotalObservations: learned.TotalObservations,
		EvaluatorType: loop.Evaluator, QualityCriteria: criteria(loop), SimilarEpisodes: similar,
		Guidance: startGuidance(loop, checks),
	}
	if len(similar) > 0 {
		started.MemoryHint = "Past loops had similar goals. See similar_episodes for how they went."
	}
	return started, ws.Store.AddLoop(ctx, loop)
}

// Draft validates a loop's settings and fills in their defaults. It stores nothing.
func Draft(args schema.LoopStartArgs, ws *workspace.Workspace) (store.Loop, error) {
	id := make([]byte, 6)
	_, _ = rand.Read(id) // it never fails
	loop := store.Loop{
		ID: hex.EncodeToString(id), Root: ws.Root, Goal: strings.TrimSpace(args.Goal),
		TaskType: cmp.Or(args.TaskType, "general"), ModelID: cmp.Or(args.ModelID, "unknown"),
		Artifact: artifact(args, ws), Budget: stopping.StepCap, Evaluator: cmp.Or(args.EvaluatorType, schema.EvaluatorComposite),
		Criteria: args.QualityCriteria, Patterns: args.RequiredPatterns, Fields: args.RequiredFields,
		Threshold: *cmp.Or(args.QualityThreshold, new(defaultThreshold)),
		MaxWallMS: args.MaxWallMS, MaxTokens: args.MaxTokens, StartedAt: time.Now(),
	}
	texts := slices.Concat([]string{loop.Goal, args.TaskType, args.ModelID}, loop.Criteria, loop.Patterns, loop.Fields)
	switch {
	case loop.Goal == "":
		return loop, errors.New("goal is empty")
	case len(strings.Join(texts, "")) > maxSettingsBytes:
		return loop, errors.New("the goal, criteria, patterns and fields are over 64 KiB together")
	case max(len(loop.Criteria), len(loop.Patterns), len(loop.Fields)) > maxListItems:
		return loop, fmt.Errorf("criteria, patterns and fields take at most %d items each", maxListItems)
	case !isFraction(loop.Threshold):
		return loop, errors.New("quality_threshold must be from 0 to 1")
	case !isFraction(costWeight(args.CostWeight)):
		return loop, errors.New("cost_weight must be from 0 to 1")
	case loop.MaxWallMS < 0 || loop.MaxTokens < 0:
		return loop, errors.New("max_wall_ms and max_tokens cannot be negative; 0 means no limit")
	}
	// Patterns and fields stay as they are, since a changed one would match other texts.
	loop.Goal, loop.TaskType, loop.ModelID = secret.Redact(loop.Goal), secret.Redact(loop.TaskType), secret.Redact(loop.ModelID)
	loop.Criteria = slices.Clone(loop.Criteria)
	for i, criterion := range loop.Criteria {
		loop.Criteria[i] = secret.Redact(criterion)
	}
	return loop, textSpec(loop, true).Validate()
}

func isFraction(value float64) bool { return value >= 0 && value <= 1 }

// artifact is only a first guess: a text loop that changes a file, or claims
// that tests pass, is verified like any other.
func artifact(args schema.LoopStartArgs, ws *workspace.Workspace) schema.Artifact {
	textTypes := []string{"creative_writing", "summarization", "data_extraction", "question_answering", "analysis"}
	switch {
	case ws.Repo == nil:
		return schema.ArtifactText
	case args.Artifact != "":
		return args.Artifact
	case slices.Contains(textTypes, args.TaskType) || args.EvaluatorType == schema.EvaluatorJSON || len(args.RequiredFields) > 0:
		return schema.ArtifactText
	}
	return schema.ArtifactCode
}

func criteria(loop store.Loop) []string {
	if len(loop.Criteria) == 0 {
		return []string{loop.Goal}
	}
	return loop.Criteria
}

// textSpec is what a step's text must meet. A report on code need not echo the
// goal or have a length, so those count only if the text is the product.
func textSpec(loop store.Loop, isProduct bool) evaluate.Spec {
	spec := evaluate.Spec{Patterns: loop.Patterns, Fields: loop.Fields, JSON: loop.Evaluator == schema.EvaluatorJSON}
	composite := isProduct && loop.Evaluator == schema.EvaluatorComposite
	unspecified := len(loop.Patterns)+len(loop.Fields) == 0
	if loop.Evaluator == schema.EvaluatorCompleteness || composite && (len(loop.Criteria) > 0 || unspecified) {
		spec.Criteria = criteria(loop)
	}
	switch {
	case isProduct && loop.Evaluator == schema.EvaluatorLength:
		spec.MinWords = 5
	case composite, isProduct && unspecified && loop.Evaluator == schema.EvaluatorRegex:
		spec.MinWords = 1
	}
	return spec
}
