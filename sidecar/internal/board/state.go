package board

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// killedRunPoll is how soon a run that was killed, and so rang no bell, stops showing.
const killedRunPoll = time.Second

// refresh reads the board and publishes it if it has changed. It starts no process, so that a commit shows at once.
func (p *project) refresh() schema.Board {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return p.board
	}
	session, _ := json.Marshal(p.opened) // strings and a time cannot fail
	board := schema.Board{
		Root: p.ws.Root, Revision: p.board.Revision, Session: string(session), Repository: p.ws.Repo != nil,
		Light: schema.LightNone, Summary: "This folder is not a git repository, so nothing can be verified.", Acceptable: []string{}, Plans: []schema.PlanCard{},
	}
	err := p.readActivity(p.ctx, &board)
	if err == nil && board.Repository {
		err = p.readVerdict(p.ctx, &board)
	}
	if err = cmp.Or(workspace.Explain(cmp.Or(err, p.sight.problem)), p.deaf); err != nil {
		board.Problem = err.Error()
		if board.Light == schema.LightVerified {
			board.Light, board.Summary = schema.LightStale, "The last verdict (verified) may be stale."
		}
	}
	if p.reminder != nil {
		p.reminder.Stop()
	}
	if board.Running != nil {
		p.reminder = time.AfterFunc(killedRunPoll, func() { p.refresh() })
	}
	if !reflect.DeepEqual(board, p.board) {
		if p.board.Running != nil && board.Running == nil {
			p.touch()
		}
		board.Revision++
		p.board = board
		p.window.Publish(board)
	}
	return p.board
}

func (p *project) readActivity(ctx context.Context, board *schema.Board) (err error) {
	if board.Loops, err = loopCards(ctx, p.ws); err != nil {
		return err
	}
	if board.Plans, err = plan.Cards(ctx, p.ws, plansShown); err != nil {
		return err
	}
	if board.Prompt, err = prompt.Last(ctx, p.ws.Store); err != nil {
		return err
	}
	if board.Pause, err = p.ws.Store.Pause(ctx); err != nil {
		return err
	}
	consultations, err := p.ws.Store.Consultations(ctx, p.ws.Root)
	board.Unconsulted = p.sight.edited && (len(consultations) == 0 || consultations[0].At < store.Timestamp(p.opened.At))
	// A verdict reports settings that cannot be read.
	if critic, _ := llm.LoadSettings(string(p.ws.Home), "", ""); critic.Provider == llm.ProviderEditor {
		board.CriticModel = critic.Model
	}
	return err
}

func (p *project) readVerdict(ctx context.Context, board *schema.Board) error {
	policy := p.sight.policy
	status, err := verify.StatusOn(ctx, p.ws, policy, p.sight.now.Tree)
	if err != nil {
		return err
	}
	// A new verdict or approval may know the tree better than our last look.
	if status.Stale && status.VerdictAt != p.board.VerdictAt {
		p.touch()
	}
	if approval, err := p.ws.Home.Approval(p.ws.Repo.CommonDir); err == nil && p.sight.problem == nil && !reflect.DeepEqual(approval, policy.Approval) {
		p.touch()
	}
	board.Approved, board.ChecksChanged, board.NoChecks = status.Approved, policy.FileChanged(), p.sight.problem == nil && len(policy.Checks) == 0
	board.Running, board.Verdict, board.VerdictAt, board.Review = status.Running, status.Verdict, status.VerdictAt, status.Review
	board.Light, board.Summary = p.light(status)
	return p.readAcceptable(ctx, board)
}

// light is the status, with the sentence that explains it.
func (p *project) light(status schema.StatusReport) (schema.Light, string) {
	switch {
	case status.Running != nil:
		return schema.LightRunning, "PromptLoop is " + status.Running.Doing + "."
	case status.Stale:
		return schema.LightStale, status.Summary
	case !status.Fresh:
		return schema.LightNone, status.Summary
	case len(p.sight.unsaved) > 0:
		return schema.LightStale, fmt.Sprintf("The last verdict (%s) is stale: %s has unsaved edits.", status.Status, p.sight.unsaved[0])
	}
	return schema.Light(status.Status), status.Verdict.Summary
}

// readAcceptable shows a finding as accepted at once, since the next verdict may take minutes.
func (p *project) readAcceptable(ctx context.Context, board *schema.Board) error {
	waivers, err := p.ws.Store.Waivers(ctx)
	findings := cmp.Or(board.Verdict, &schema.Verdict{}).Findings
	for i, finding := range findings {
		findings[i].Accepted = cmp.Or(finding.Accepted, waivers[finding.ID])
		if findings[i].Accepted == nil && setup.CanAccept(finding) {
			board.Acceptable = append(board.Acceptable, finding.ID)
		}
	}
	if review := board.Review; review != nil && verify.IsOpenVeto(*review) && !slices.Contains(board.Acceptable, review.VetoID) {
		board.Acceptable = append(board.Acceptable, review.VetoID)
	}
	return err
}
