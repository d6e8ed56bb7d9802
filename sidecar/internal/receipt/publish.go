package receipt

import (
	"regexp"
	"runtime"
	"strings"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
)

const (
	maxGoalBytes = 120
	maxTextBytes = 300
)

// Describe fills a receipt in with what may be published of a verdict.
func Describe(receipt schema.Receipt, verdict schema.Verdict) schema.Receipt {
	clean := func(text string) string { return publishable(text, verdict.Root, maxTextBytes) }
	receipt.Tree, receipt.Status, receipt.Score, receipt.Base = verdict.Tree, verdict.Status, verdict.Score, verdict.Base
	receipt.Platform, receipt.Version, receipt.Host = runtime.GOOS+"/"+runtime.GOARCH, schema.Version, clean(receipt.Host)
	title, _, _ := strings.Cut(strings.TrimSpace(receipt.Goal), "\n")
	receipt.Goal = publishable(title, verdict.Root, maxGoalBytes)

	receipt.Checks, receipt.Findings, receipt.NotChecked = []schema.ReceiptCheck{}, []schema.Finding{}, []schema.NotChecked{}
	for _, result := range verdict.Checks {
		receipt.Checks = append(receipt.Checks, schema.ReceiptCheck{
			Name: clean(result.Name), Run: clean(result.Run), Status: result.Status, ExitCode: result.ExitCode, LogDigest: result.LogDigest,
			Passed: result.Passed, Failed: result.Failed, Skipped: result.Skipped, Known: result.Known,
		})
	}
	for _, each := range verdict.Findings {
		// What follows a colon is quoted from a log or a model.
		said, _, _ := strings.Cut(each.Message, ": ")
		each.Message, each.Path, each.Fix = clean(said), clean(each.Path), ""
		if each.Accepted != nil {
			each.Accepted = new(*each.Accepted)
			each.Accepted.Reason = clean(each.Accepted.Reason)
		}
		receipt.Findings = append(receipt.Findings, each)
	}
	for _, each := range verdict.NotChecked {
		// So is the agent's own sentence.
		name, _, _ := strings.Cut(each.Name, ": ")
		receipt.NotChecked = append(receipt.NotChecked, schema.NotChecked{Name: clean(name), Reason: clean(each.Reason)})
	}
	if critique := verdict.Critic; critique != nil {
		receipt.Critic = &schema.ReceiptCritic{
			Model: clean(critique.Model), Score: critique.Score, InputTokens: critique.InputTokens, OutputTokens: critique.OutputTokens,
		}
	}
	return receipt
}

// absolutePath is a path from the root, a drive or the home, but not part of a URL or a relative path.
var absolutePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(^|[\\s\"'`=(\\[{@<>,;|]|file://|-[A-Za-z])((?:(?:~\\w*|/)?/[^/\\s]|[A-Za-z]:[\\\\/])[^\\s\"'`)\\]>,;|]*)|(:)(/[^/\\s][^\\s\"'`)\\]>,;|]*)")
})

// WithoutPaths makes the paths under root relative, and hides the other absolute ones but those to keep.
func WithoutPaths(text, root string, keep func(path string) bool) string {
	if text = strings.ReplaceAll(text, root, "."); !strings.ContainsAny(text, `/\`) {
		return text
	}
	return absolutePath().ReplaceAllStringFunc(text, func(match string) string {
		if parts := absolutePath().FindStringSubmatch(match); !keep(parts[2] + parts[4]) {
			return parts[1] + parts[3] + "[path]"
		}
		return match
	})
}

func publishable(text, root string, limit int) string {
	text = WithoutPaths(secret.Redact(text), root, func(path string) bool { return path == "/dev/null" })
	return plain.Clip(strings.ToValidUTF8(text, ""), limit)
}
