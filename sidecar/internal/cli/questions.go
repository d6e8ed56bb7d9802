package cli

import (
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/refine"
)

// clarify shows a prompt's score, and asks what it leaves open.
func (p *person) clarify(job refine.Job, text string, most int) (none schema.TaskSpec, _ error) {
	scored, err := prompt.Score(p.ctx, job.Workspace, text)
	if err != nil {
		return none, err
	}
	p.screen.printf("Your prompt: %s\n", scored.Gauge)
	session, err := prompt.StartElicitation(p.ctx, job.Workspace, text, &most)
	for more := true; err == nil && more && !session.IsComplete; {
		p.screen.printf("\n%s\n", p.screen.paint(bold, session.Question.Text))
		if options := session.Question.Options; len(options) > 0 {
			p.screen.printf("%s\n", p.screen.paint(dim, "For example: "+strings.Join(options, "; ")))
		}
		p.screen.printf("(Enter skips) > ")
		var answer string
		if answer, more, err = p.line(); err == nil {
			session, err = prompt.Answer(p.ctx, job.Workspace.Store, session.SessionID, answer)
		}
	}
	p.screen.printf("\n")
	switch {
	case err != nil:
		return none, err
	case job.Models.IsDryRun():
		return prompt.Spec(text) // a finished session would learn from the next real loop
	}
	return prompt.Finish(p.ctx, job.Workspace.Store, session.SessionID)
}

// line reads an answer in the person's own letter case. more is false once the input has ended.
func (p *person) line() (answer string, more bool, err error) {
	var line string
	ended := make(chan error, 1)
	go func() {
		var err error
		line, err = p.answers.ReadString('\n')
		ended <- err
	}()
	select {
	case err := <-ended:
		return line, err == nil, nil
	case <-p.ctx.Done():
		p.screen.printf("\n")
		return "", false, p.ctx.Err()
	}
}
