package setup

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const maxReasonBytes = 2000

// Acceptance is a person's request to waive findings.
type Acceptance struct {
	IDs    []string
	Reason string
	// How says where the person confirmed it, such as "terminal".
	How string
	// Ask shows the findings to the person. It is nil when none is there.
	Ask func([]schema.Finding) (bool, error)
}

// Accept waives findings for the whole project, for as long as what they found stays the same.
func Accept(ctx context.Context, ws *workspace.Workspace, request Acceptance) (schema.Accepted, error) {
	waiver := schema.Waiver{Reason: strings.TrimSpace(request.Reason), How: request.How}
	if waiver.Reason == "" || len(waiver.Reason) > maxReasonBytes {
		return schema.Accepted{}, fmt.Errorf("give a reason of at most %d bytes", maxReasonBytes)
	}
	findings, err := acceptable(ctx, ws, request.IDs)
	if err != nil {
		return schema.Accepted{}, err
	}
	if request.Ask == nil {
		return schema.Accepted{}, errors.New("only a person at a terminal can waive a finding")
	}
	if yes, err := request.Ask(findings); err != nil {
		return schema.Accepted{}, err
	} else if !yes {
		return schema.Accepted{}, fmt.Errorf("nothing was accepted: %w", ErrDeclined)
	}

	if waiver.By, err = whoIsThere(ctx, ws); err != nil {
		return schema.Accepted{}, err
	}
	waiver.At = store.Timestamp(time.Now())
	for i := range findings {
		findings[i].Accepted = &waiver
	}
	return schema.Accepted{Findings: findings}, ws.Store.Accept(ctx, request.IDs, waiver)
}

func whoIsThere(ctx context.Context, ws *workspace.Workspace) (string, error) {
	name, err := ws.Repo.User(ctx)
	if account, unknown := user.Current(); name == "" && unknown == nil {
		name = account.Username
	}
	return name, err
}

// CanAccept reports whether a person can waive a finding.
func CanAccept(finding schema.Finding) bool { return finding.Rule != schema.RuleFalseClaim }

func acceptable(ctx context.Context, ws *workspace.Workspace, ids []string) ([]schema.Finding, error) {
	var findings []schema.Finding
	for _, id := range ids {
		switch found, err := ws.Store.Finding(ctx, id); {
		case err != nil:
			return nil, err
		case found == nil:
			return nil, fmt.Errorf("no verdict of this project has a finding %q", id)
		case !CanAccept(*found):
			return nil, fmt.Errorf("%s is a false claim, which cannot be waived; it goes when the claim does", id)
		default:
			findings = append(findings, *found)
		}
	}
	return findings, nil
}
