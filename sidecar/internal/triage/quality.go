package triage

import (
	"context"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/workspace"
)

// workable is the score under which the gauge would ask questions before any work.
const workable = 0.4

// gaugedText leaves out an unfilled template, whose headings would score as if they had been answered.
func gaugedText(issue forge.Item) string {
	if !hasBody(issue) {
		return issue.Title
	}
	return issue.Title + "\n\n" + issue.Body
}

func hasBody(issue forge.Item) bool {
	body := substance(issue.Body)
	return body != "" && !strings.EqualFold(body, strings.TrimSpace(issue.Title))
}

func judgeQuality(ctx context.Context, ws *workspace.Workspace, issue forge.Item) (*schema.IssueQuality, schema.IssueReason, error) {
	text := gaugedText(issue)
	if strings.TrimSpace(text) == "" {
		return nil, reason("quality", schema.RecommendRaise, "It has no title and no body."), nil
	}
	scored, err := prompt.Score(ctx, ws, text)
	if err != nil {
		return nil, schema.IssueReason{}, err
	}
	found := reason("quality", schema.RecommendGo, "Its quality is enough to start on: the gauge gives it %.2f (%s).", scored.QualityScore, scored.Grade)
	if scored.QualityScore < workable {
		found = reason("quality", schema.RecommendRaise, "It is too vague to start on: the gauge gives its quality %.2f (%s).", scored.QualityScore, scored.Grade)
		if !hasBody(issue) {
			found.Message += " Its body is empty, an unfilled template or the title again."
		}
	}
	if len(scored.Issues) > 0 {
		found.Untrusted = untrusted(forge.Item{}, scored.Issues...)
	}
	return &schema.IssueQuality{Score: scored.QualityScore, Grade: scored.Grade}, found, nil
}
