package mcpserver

import (
	"cmp"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
)

// maxResultBytes keeps a verdict under 4 KB of the agent's context.
const maxResultBytes = 3900

// room is how much of each part of a verdict is kept.
type room struct {
	failures, messageBytes int
	checks, others         int
	textBytes              int
}

// fit shortens a result until it is small enough. Counts and statuses always survive.
func fit[T any](result T, shorten func(*T, room)) T {
	shortened := result
	for _, room := range []room{
		{failures: 10, messageBytes: 800, checks: 12, others: 10, textBytes: 400},
		{failures: 6, messageBytes: 300, checks: 8, others: 6, textBytes: 300},
		{failures: 4, messageBytes: 200, checks: 4, others: 3, textBytes: 200},
		{failures: 2, messageBytes: 200, checks: 2, others: 2, textBytes: 150},
		{failures: 1, messageBytes: 100, checks: 1, others: 1, textBytes: 80},
	} {
		if text, _ := encode(shortened); len(text) <= maxResultBytes { // the caller reports an encoding error
			break
		}
		shortened = result
		shorten(&shortened, room)
	}
	return shortened
}

func fitStatus(status schema.LoopStatus) schema.LoopStatus {
	return fit(status, func(status *schema.LoopStatus, room room) {
		status.Goal, status.QualityCriteria = room.clip(status.Goal), room.sentences(status.QualityCriteria)
		status.Checks, status.Findings = room.results(status.Checks), room.findings(status.Findings)
	})
}

func (r room) verdict(verdict *schema.Verdict) {
	note := fmt.Sprintf("Shortened to fit: the whole has %d checks, %d findings and %d not checked. `loopllm status --json` prints it.",
		len(verdict.Checks), len(verdict.Findings), len(verdict.NotChecked))
	verdict.Summary, verdict.BaseReason = r.clip(verdict.Summary), r.clip(verdict.BaseReason)
	verdict.Checks, verdict.Findings = r.results(verdict.Checks), r.findings(verdict.Findings)
	verdict.Notes = append(r.sentences(verdict.Notes), note)
	verdict.CDVModeReason = r.clip(verdict.CDVModeReason)
	if verdict.Critic != nil {
		critique := *verdict.Critic
		critique.Feedback, critique.Deficiencies, critique.LeftOut = r.clip(critique.Feedback), r.sentences(critique.Deficiencies), r.sentences(critique.LeftOut)
		verdict.Critic = &critique
	}
	verdict.NotChecked = head(verdict.NotChecked, r.others)
	for i := range verdict.NotChecked {
		each := &verdict.NotChecked[i]
		each.Name, each.Reason = r.clip(each.Name), r.clip(each.Reason)
	}
}

// results keeps the checks that did not pass first, and shares the failures among them.
func (r room) results(all []schema.CheckResult) []schema.CheckResult {
	order := []schema.CheckStatus{schema.CheckFailed, schema.CheckUnverified, schema.CheckPassed}
	results := slices.Clone(all)
	slices.SortStableFunc(results, func(a, b schema.CheckResult) int {
		return cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status))
	})
	results = head(results, r.checks)
	failing := 0
	for _, result := range results {
		failing += min(1, len(result.Failures))
	}
	for i := range results {
		result := &results[i]
		result.Name, result.Reason, result.Run, result.Source = r.clip(result.Name), r.clip(result.Reason), r.clip(result.Run), ""
		result.LogDigest, result.Profiles = "", nil
		if result.Status == schema.CheckPassed {
			result.Run, result.Log = "", ""
		}
		result.Failures = head(result.Failures, max(1, r.failures/max(1, failing)))
		for j := range result.Failures {
			failure := &result.Failures[j]
			failure.Name, failure.Suite, failure.File = r.clip(failure.Name), r.clip(failure.Suite), r.clip(failure.File)
			failure.Message = plain.Clip(failure.Message, r.messageBytes)
		}
	}
	return results
}

// findings come gravest first.
func (r room) findings(all []schema.Finding) []schema.Finding {
	kept := head(all, r.others)
	for i := range kept {
		each := &kept[i]
		each.Path, each.Message = r.clip(each.Path), plain.Clip(each.Message, r.messageBytes)
		if each.Accepted != nil {
			each.Accepted, each.Fix = new(*each.Accepted), ""
			each.Accepted.Reason = r.clip(each.Accepted.Reason)
		}
	}
	return kept
}

func (r room) sentences(all []string) []string {
	kept := head(all, r.others)
	for i := range kept {
		kept[i] = r.clip(kept[i])
	}
	return kept
}

func (r room) clip(text string) string { return plain.Clip(text, r.textBytes) }

// head is a copy of the first items, so that each attempt starts from the whole.
func head[T any](items []T, count int) []T { return slices.Clone(items[:min(len(items), count)]) }
