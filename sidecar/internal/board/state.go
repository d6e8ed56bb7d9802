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
	if board.Loops, err = cards(ctx, p.ws); err != nil {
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
	if len(consultations) > 0 {
		board.Consulted = &consultations[0]
	}
	board.Unconsulted = p.sight.edited && (board.Consulted == nil || board.Consulted.At < store.Timestamp(p.opened.At))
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
	board.Approved, board.ChecksChanged = status.Approved, policy.FileChanged()
	board.Running, board.Verdict, board.VerdictAt, board.Summary = status.Running, status.Verdict, status.VerdictAt, status.Summary
	switch {
	case status.Running != nil:
		board.Light, board.Summary = schema.LightRunning, "PromptLoop is "+status.Running.Doing+"."
	case status.Stale:
		board.Light = schema.LightStale
	case status.Fresh && len(p.sight.unsaved) > 0:
		board.Light, board.Summary = schema.LightStale, fmt.Sprintf("The last verdict (%s) is stale: %s has unsaved edits.", status.Status, p.sight.unsaved[0])
	case status.Fresh:
		board.Light, board.Summary = schema.Light(status.Status), status.Verdict.Summary
	}
	for _, finding := range cmp.Or(status.Verdict, &schema.Verdict{}).Findings {
		if finding.Accepted == nil && setup.CanAccept(finding) {
			board.Acceptable = append(board.Acceptable, finding.ID)
		}
	}
	if board.Review = status.Review; board.Review != nil && verify.IsOpenVeto(*board.Review) && !slices.Contains(board.Acceptable, board.Review.VetoID) {
		board.Acceptable = append(board.Acceptable, board.Review.VetoID)
	}
	return nil
}
