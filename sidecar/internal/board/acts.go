package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Person answers a question in the editor.
type Person func(context.Context, schema.Question) (bool, error)

const (
	inEditor = "editor"
	// findingsQuoted is as many as fit in a dialog.
	findingsQuoted = 3
)

// Verify runs the approved checks.
func (w *Window) Verify(ctx context.Context, args schema.RootArgs) (schema.Verdict, error) {
	ws, err := w.repository(args.Root)
	if err != nil {
		return schema.Verdict{}, err
	}
	return w.verify(ctx, ws, verify.Request{})
}

func (w *Window) verify(ctx context.Context, ws *workspace.Workspace, request verify.Request) (_ schema.Verdict, err error) {
	if request.Critic, err = verify.LoadCritic(w.Finder, "", ""); err != nil {
		return schema.Verdict{}, err
	}
	request.Host = inEditor
	return verify.Run(ctx, ws, request)
}

// Approve shows the checks to the person, and approves them if they agree.
func (w *Window) Approve(ctx context.Context, args schema.RootArgs, ask Person) (schema.ConfigReport, error) {
	ws, err := w.repository(args.Root)
	if err != nil {
		return schema.ConfigReport{}, err
	}
	return setup.Init(ctx, ws.Place, setup.Consent{
		Ask: func(proposal setup.Proposal) (bool, error) {
			return ask(ctx, schema.Question{Message: setup.ApprovalQuestion, Detail: describe(proposal), Action: "Approve"})
		},
		Enrol: func() (bool, error) {
			return ask(ctx, schema.Question{Message: setup.EnrolQuestion, Detail: "This adds your public key to .loopllm.yml.", Action: "List My Key"})
		},
	})
}

// describe lists all that an approval covers.
func describe(proposal setup.Proposal) string {
	var lines []string
	for _, check := range proposal.Checks {
		lines = append(lines, check.Name+":  "+check.Run)
		if details := setup.Details(check); details != "" {
			lines = append(lines, "      "+details)
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(proposal.Rules)) {
		lines = append(lines, fmt.Sprintf("Rule %s: %s", rule, proposal.Rules[rule]))
	}
	for _, signer := range proposal.Signers {
		lines = append(lines, "Signer "+signer)
	}
	lines = append(lines, "")
	if proposal.Previous != nil {
		for _, check := range proposal.Previous.Checks {
			lines = append(lines, "Approved until now, "+check.Name+":  "+check.Run)
		}
		for _, variable := range proposal.NewEnv {
			lines = append(lines, "They will run with the editor's "+variable)
		}
	}
	if lines = append(lines, proposal.Notes...); proposal.Detected {
		lines = append(lines, "These were detected, and will be saved in .loopllm.yml.")
	}
	for i, line := range lines {
		lines[i] = plain.Inline(line)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Accept waives findings if the person agrees, and then judges the tree again in the background.
func (w *Window) Accept(ctx context.Context, args schema.AcceptArgs, ask Person) (schema.Accepted, error) {
	p, ws, err := w.project(args.Root)
	if err != nil || ws.Repo == nil {
		return schema.Accepted{}, cmp.Or(err, errors.New("only a git repository has findings"))
	}
	accepted, err := setup.Accept(ctx, ws, setup.Acceptance{
		IDs: args.IDs, Reason: args.Reason, How: inEditor,
		Ask: func(findings []schema.Finding) (bool, error) { return ask(ctx, acceptQuestion(findings, args.Reason)) },
	})
	if err == nil && p.refresh().Approved {
		p.workers.Go(func() { _, _ = w.verify(p.ctx, ws, verify.Request{Reuse: true}) }) // if it fails, the board stays stale
	}
	return accepted, err
}

func acceptQuestion(findings []schema.Finding, reason string) schema.Question {
	question := schema.Question{Message: "Accept this finding?", Action: "Accept"}
	if len(findings) != 1 {
		question.Message = fmt.Sprintf("Accept these %d findings?", len(findings))
	}
	var paragraphs []string
	for _, finding := range findings[:min(len(findings), findingsQuoted)] {
		paragraphs = append(paragraphs, plain.Inline(finding.Message))
	}
	if more := len(findings) - findingsQuoted; more > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("And %d more.", more))
	}
	question.Detail = strings.Join(append(paragraphs, "Your name and reason go into each receipt that relies on this: "+plain.Inline(reason)), "\n\n")
	return question
}

// Pause switches the hooks off if the person agrees, or back on.
func (w *Window) Pause(ctx context.Context, args schema.PauseArgs, ask Person) (schema.HookState, error) {
	ws, err := w.repository(args.Root)
	if err != nil {
		return schema.HookState{}, err
	} else if !args.Paused {
		return setup.Resume(ctx, ws)
	}
	return setup.Pause(ctx, ws, "", func() (bool, error) { return ask(ctx, schema.Question{Message: setup.PauseQuestion, Action: "Pause"}) })
}
