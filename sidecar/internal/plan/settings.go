package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const (
	defaultAttempts = 3
	mostAttempts    = 10
	maxNodeBytes    = 16 << 10
	implementer     = "implementer"
	// passingScore must stay below what verify gives a subset of checks that passes.
	passingScore = 0.7
)

// complete checks one node and fills in its defaults.
func (d *draft) complete(spec *schema.PlanTaskSpec) error {
	alone := *spec
	alone.Dependencies = nil
	spec.MaxAttempts = cmp.Or(spec.MaxAttempts, new(defaultAttempts))
	switch {
	case len(spec.ID) > maxNameBytes || len(spec.Role) > maxNameBytes:
		return fmt.Errorf("id and role take at most %d bytes each", maxNameBytes)
	case sizeOf(alone) > maxNodeBytes:
		return errors.New("it is over 16 KiB")
	case *spec.MaxAttempts < 1 || *spec.MaxAttempts > mostAttempts:
		return fmt.Errorf("max_attempts must be from 1 to %d", mostAttempts)
	case len(spec.Checks) > 0 && spec.Artifact == schema.ArtifactText:
		return errors.New("a text node cannot name checks")
	}
	if err := verify.KnownChecks(spec.Checks, d.checks); err != nil {
		return err
	}
	spec.Description = secret.Redact(strings.TrimSpace(spec.Description))
	spec.Title = cmp.Or(secret.Redact(strings.TrimSpace(spec.Title)), plain.Clip(spec.Description, maxNameBytes), spec.ID)
	spec.Role = cmp.Or(strings.TrimSpace(spec.Role), implementer)
	// Unlike a loop's, a node's evaluator never makes it a text node: that would unlock its dependents with no check run.
	if spec.Artifact = cmp.Or(spec.Artifact, d.artifact); len(spec.Checks) > 0 {
		spec.Artifact = schema.ArtifactCode
	}
	settings, _, err := asLoop(d.ws, d.plan, spec.NodeSpec)
	spec.Artifact, spec.EvaluatorType = settings.Artifact, cmp.Or(spec.EvaluatorType, schema.EvaluatorComposite)
	spec.QualityCriteria = head(settings.Criteria, len(spec.QualityCriteria)) // without secrets
	return err
}

// kwargs are the evaluator's settings that have no field of their own in a node, and those that do.
type kwargs struct {
	Fields   []string `json:"required_fields"`
	Patterns []string `json:"required_patterns"`
	Criteria []string `json:"quality_criteria"`
	MinWords int      `json:"min_words"`
	MaxWords int      `json:"max_words"`
}

func readKwargs(given map[string]any) (read kwargs, err error) {
	text, err := json.Marshal(given)
	if err != nil {
		return read, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&read); err != nil {
		return read, fmt.Errorf("evaluator_kwargs takes the lists required_fields, required_patterns and quality_criteria, and the numbers min_words and max_words: %w", err)
	}
	if read.MaxWords = min(read.MaxWords, evaluate.MostWords); read.MinWords < 0 || read.MaxWords < 0 || read.MinWords > cmp.Or(read.MaxWords, evaluate.MostWords) {
		return read, errors.New("evaluator_kwargs: no text can meet that min_words and max_words")
	}
	return read, nil
}

// asLoop gives the settings that a node is judged by.
func asLoop(ws *workspace.Workspace, plan store.Plan, spec schema.NodeSpec) (store.Loop, kwargs, error) {
	extra, err := readKwargs(spec.EvaluatorKwargs)
	if err != nil {
		return store.Loop{}, extra, err
	}
	args := schema.LoopStartArgs{
		Goal: cmp.Or(spec.Description, spec.Title), TaskType: plan.TaskType, ModelID: plan.ModelID, Artifact: spec.Artifact,
		QualityThreshold: new(passingScore), EvaluatorType: spec.EvaluatorType, RequiredFields: extra.Fields,
		QualityCriteria: slices.Concat(spec.QualityCriteria, extra.Criteria), RequiredPatterns: slices.Concat(spec.RequiredPatterns, extra.Patterns),
	}
	if args.EvaluatorType == schema.EvaluatorLength && extra.MinWords > 0 {
		args.EvaluatorType = schema.EvaluatorRegex // which has no minimum of its own
	}
	settings, err := loop.Draft(args, ws)
	return settings, extra, err
}
