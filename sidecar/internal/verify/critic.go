package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/critic"
	"loopllm/sidecar/internal/finding"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// ErrAskCaller is what a model returns when only the caller can get its answer.
// Run passes it on, and holds the checks' result for the caller's next call.
var ErrAskCaller = errors.New("the critic's answer must come from the caller")

// Critic is Channel B. Its zero value is none.
type Critic struct {
	settings llm.Settings
	model    llm.Model
	reload   func() (Critic, error)
}

// LoadCritic sets the critic up from the user's config, the environment and the two flags.
func LoadCritic(finder *workspace.Finder, provider, model string) (Critic, error) {
	settings, err := llm.LoadSettings(string(finder.Home()), provider, model)
	if err != nil {
		return Critic{}, err
	}
	loaded := Critic{settings: settings, reload: func() (Critic, error) { return LoadCritic(finder, provider, model) }}
	loaded.model, err = llm.New(settings)
	return loaded, err
}

// Current is for a server, which must see a critic that the user picks while it runs.
// Settings that no longer load change nothing.
func (c Critic) Current() Critic {
	if c.reload != nil {
		if current, err := c.reload(); err == nil {
			return current
		}
	}
	return c
}

// OrAgent uses the agent host's own model, if that is the provider.
func (c Critic) OrAgent(host llm.Model) Critic {
	if c.settings.Provider == llm.ProviderAgent {
		c.model = host
	}
	return c
}

// Provider is the critic's settings and model, for work that is done on the same provider. The model may be nil.
func (c Critic) Provider() (llm.Settings, llm.Model) { return c.settings, c.model }

// Required reports whether there can be no pass without the critic.
func (c Critic) Required() bool { return c.settings.Required }

func (c Critic) absence() string {
	if c.settings.Provider == llm.ProviderAgent {
		return "No critic is set up, and no agent host offers its model."
	}
	return "No critic is set up."
}

// JudgeText gives the critic's opinion of a text-only step.
func (c Critic) JudgeText(ctx context.Context, goal string, criteria []string, text string) (store.Opinion, error) {
	return c.consult(ctx, critic.Case{Goal: goal, Criteria: criteria, Text: text})
}

func (c Critic) consult(ctx context.Context, question critic.Case) (store.Opinion, error) {
	if c.model == nil {
		return store.Opinion{Problem: c.absence()}, nil
	}
	timed, cancel := context.WithTimeout(ctx, c.settings.Timeout)
	defer cancel()
	critique, err := critic.Review(timed, c.model, question, c.settings.TokenBudget)
	switch {
	case err == nil:
		return store.Opinion{Critique: &critique}, nil
	case ctx.Err() != nil || errors.Is(err, ErrAskCaller):
		return store.Opinion{}, err
	}
	return store.Opinion{Problem: "The critic gave no verdict: " + err.Error()}, nil
}

// hearCritic lets Channel B lower a verdict that Channel A has not already lost.
func (v *verification) hearCritic(ctx context.Context, gathered evidence, verdict *schema.Verdict) error {
	veto, err := v.ws.Store.Veto(ctx, verdict.Tree)
	opinion := store.Opinion{Critique: veto}
	switch {
	case err != nil || veto != nil:
	case verdict.Status == schema.Failed || verdict.Status == schema.Unverified:
		verdict.CDVModeReason = "The critic is not asked until the checks pass."
		return nil
	case v.request.Critic.model != nil && verdict.ChangedFiles == 0:
		verdict.CDVModeReason = "There is no change for the critic to read."
		return nil
	default:
		opinion, err = v.askCritic(ctx, gathered)
	}
	if err != nil {
		return err
	}

	verdict.Critic, verdict.CDVModeReason = opinion.Critique, opinion.Problem
	switch {
	case opinion.Critique != nil:
		verdict.CDVMode = schema.BothChannels
		if opinion.Critique.Veto {
			reason := cmp.Or(strings.Join(opinion.Critique.Deficiencies, " "), opinion.Critique.Feedback)
			verdict.Findings = v.weigh(append(verdict.Findings, criticVeto(verdict.Tree, reason)))
			verdict.Status, verdict.Summary = v.conclude(*verdict, gathered.run.Moving)
		}
	case v.request.Critic.Required():
		verdict.Status, verdict.Summary = schema.Unverified, "The checks pass, but a critic is required. "+opinion.Problem
	case v.request.Critic.model != nil:
		verdict.Notes = append(verdict.Notes, opinion.Problem)
	}
	return nil
}

const vetoFix = "Mend what the veto names. If it is mistaken, tell the user."

func criticVeto(tree, reason string) schema.Finding {
	return finding.New(schema.RuleCriticVeto, tree, "", 0, "The critic vetoed this change: "+reason, vetoFix)
}

func (v *verification) askCritic(ctx context.Context, gathered evidence) (store.Opinion, error) {
	judge := v.request.Critic
	if judge.model == nil {
		return store.Opinion{Problem: judge.absence()}, nil
	}
	question := critic.Case{Goal: cmp.Or(v.request.Goal, v.request.Prompt), Criteria: v.request.Criteria, Checks: gathered.run.Results}
	key := project.Key(fmt.Sprint(judge.settings.Provider, judge.settings.Model, question.Goal, question.Criteria))
	if gathered.run.Opinion.Question == key {
		return gathered.run.Opinion, nil
	}
	var err error
	if question.Diff, err = v.patches(ctx, gathered.plan); err != nil {
		return store.Opinion{}, err
	}
	v.request.Progress(Progress{Doing: "asking the critic"})
	opinion, err := judge.consult(ctx, question)
	if err != nil {
		return opinion, err
	}
	opinion.Question = key
	return opinion, v.ws.Store.SaveOpinion(ctx, v.ws.Root, gathered.plan.snapshot.Tree, opinion)
}

// patches is the branch's diff, or a loop's if the branch has none.
func (v *verification) patches(ctx context.Context, plan plan) ([]critic.FileDiff, error) {
	var against comparison
	for _, each := range plan.comparisons {
		if against = each; len(each.edits) > 0 {
			break
		}
	}
	patches, err := v.tree.objects.Patches(ctx, against.base, plan.snapshot.Tree)
	diffs := make([]critic.FileDiff, len(patches))
	for i, patch := range patches {
		diffs[i] = critic.FileDiff(patch)
	}
	return diffs, err
}
