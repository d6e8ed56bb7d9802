package audit

import (
	"fmt"
	"strings"
	"unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/verify"
)

// Markdown is an audit as a pull request can show it.
func Markdown(report schema.Audit) string {
	text := "### PromptLoop audit\n\n" + tables(report)
	if len(report.Reviews) > 0 {
		text += "\n**Reviews**\n\n"
	}
	for _, review := range report.Reviews {
		text += "- " + Escape(DescribeReview(review)) + "\n"
		for _, each := range review.Findings {
			text += "  - " + Escape(verify.DescribeReviewerFinding(each)) + "\n"
		}
	}
	if len(report.Pauses) > 0 {
		text += "\n**Gaps**\n\n"
	}
	for _, pause := range report.Pauses {
		text += "- " + Escape(DescribePause(pause)) + "\n"
	}
	return text
}

// GateMarkdown is the gate's answer as a job summary.
func GateMarkdown(gate schema.Gate) string {
	text := fmt.Sprintf("### PromptLoop gate: %s\n\n%s\n\n", gate.Result, Escape(gate.Summary))
	if gate.Warning != "" {
		text += "**Warning:** " + Escape(gate.Warning) + "\n\n"
	}
	if gate.Verdict == nil {
		return text + tables(gate.Audit)
	}
	for _, result := range gate.Verdict.Checks {
		text += fmt.Sprintf("- %s: %s, with %d passed and %d failed\n", Escape(result.Name), result.Status, result.Passed, result.Failed)
		for _, failure := range result.Failures[:min(len(result.Failures), 10)] {
			text += fmt.Sprintf("  - %s %s\n", Escape(failure.Name), Escape(failure.File))
		}
	}
	for _, each := range gate.Verdict.Findings {
		text += "- " + findingLine(each) + "\n"
	}
	return text
}

func tables(report schema.Audit) string {
	if report.Total == 0 {
		return "The range has no commits.\n"
	}
	var text strings.Builder
	text.WriteString("| Commit | Subject | Coverage | Verdict | Evidence |\n|---|---|---|---|---|\n")
	for _, commit := range report.Commits {
		fmt.Fprintf(&text, "| `%.10s` | %s | %s | %s | %s |\n",
			commit.Commit, Escape(commit.Subject), commit.Coverage, Escape(string(commit.Status)), Escape(Evidence(commit)))
	}
	if more := report.Total - len(report.Commits); more > 0 {
		fmt.Fprintf(&text, "\nAnd %s.\n", plain.Count(more, "older commit"))
	}
	if len(report.Waivers) > 0 {
		text.WriteString("\n**Waivers**\n\n")
	}
	for _, each := range report.Waivers {
		text.WriteString("- " + findingLine(each) + "\n")
	}
	return text.String()
}

func findingLine(each schema.Finding) string {
	line := fmt.Sprintf("%s %s: %s", each.Rule, each.Path, strings.TrimSuffix(each.Message, "."))
	if waiver := each.Accepted; waiver != nil {
		line += fmt.Sprintf(". Accepted by %s on %.10s: %s", waiver.By, waiver.At, waiver.Reason)
	}
	return Escape(line)
}

// Evidence sums up in a line what stands behind a commit's status.
func Evidence(commit schema.AuditedCommit) string {
	var parts []string
	if commit.Via != "" {
		parts = append(parts, fmt.Sprintf("through %.10s", commit.Via))
	}
	if signed := commit.Receipt; signed != nil && commit.Via != "" {
		parts = append(parts, fmt.Sprintf("its own verdict was %s", signed.Status))
	} else if signed != nil {
		parts = append(parts, receiptParts(*signed)...)
	}
	if commit.Problem != "" {
		parts = append(parts, commit.Problem)
	}
	return strings.Join(parts, "; ")
}

func receiptParts(signed schema.Receipt) (parts []string) {
	for _, each := range signed.Checks {
		switch {
		case each.Known > 0 && each.Known == each.Failed:
			parts = append(parts, fmt.Sprintf("%s: %d passed, %d known to fail", each.Name, each.Passed, each.Known))
		case each.Failed > 0:
			parts = append(parts, fmt.Sprintf("%s: %d passed, %d failed", each.Name, each.Passed, each.Failed))
		case each.Passed > 0:
			parts = append(parts, fmt.Sprintf("%s: %d passed", each.Name, each.Passed))
		default:
			parts = append(parts, fmt.Sprintf("%s: %s", each.Name, each.Status))
		}
	}
	for _, each := range signed.NotChecked {
		parts = append(parts, "not checked: "+each.Name)
	}
	if signed.Critic != nil {
		parts = append(parts, fmt.Sprintf("critic %s: %.2f", signed.Critic.Model, signed.Critic.Score))
	}
	if signed.FailedAttempts > 0 {
		parts = append(parts, "after "+plain.Count(signed.FailedAttempts, "failed attempt"))
	}
	if signed.Goal != "" {
		parts = append(parts, fmt.Sprintf("goal (%s): %s", signed.Host, signed.Goal))
	}
	return parts
}

// Escape keeps text from becoming markup, a link, a mention or a new row.
func Escape(text string) string {
	const joiner = "\u2060" // invisible, and enough to stop a forge from linking
	var safe strings.Builder
	for _, r := range strings.NewReplacer("@", "@"+joiner, "://", ":"+joiner+"//", "www.", "www"+joiner+".").Replace(text) {
		switch {
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			safe.WriteByte(' ')
		case r == '<':
			safe.WriteString("&lt;")
		case strings.ContainsRune("\\`*_[]|&~#$!>", r):
			safe.WriteString(`\` + string(r))
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
