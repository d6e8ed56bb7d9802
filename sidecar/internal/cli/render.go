package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/setup"
)

const (
	failuresShown     = 10
	messageLinesShown = 8
)

func (s *screen) verdict(verdict schema.Verdict) {
	width := 0
	for _, result := range verdict.Checks {
		width = max(width, len([]rune(result.Name)))
	}
	for _, result := range verdict.Checks {
		s.checkResult(result, width)
	}
	for _, skipped := range verdict.NotChecked {
		s.printf("%s\n", s.paint(dim, fmt.Sprintf("- %-*s  not checked: %s", width, skipped.Name, skipped.Reason)))
	}
	for _, finding := range verdict.Findings {
		s.finding(finding)
	}
	s.evidence(verdict)
	if len(verdict.Checks)+len(verdict.NotChecked)+len(verdict.Findings) > 0 {
		s.printf("\n")
	}
	s.printf("%s  %s\n", s.paint(statusStyle(verdict.Status), string(verdict.Status)), inline(verdict.Summary))
	s.printf("%s\n", s.paint(dim, scope(verdict)))
	s.notes(verdict.Notes)
	s.hints(verdict)
}

// evidence shows what the base and the critic added.
func (s *screen) evidence(verdict schema.Verdict) {
	if tests := verdict.RedGreen; tests != nil {
		line := fmt.Sprintf("new tests that fail on the base's code: %d of %d", tests.FailedOnBase, tests.NewTests)
		if tests.Unknown > 0 {
			line += fmt.Sprintf(", and %d could not be tried", tests.Unknown)
		}
		s.printf("%s %s\n", s.paint(dim, "·"), line)
	}
	if critique := verdict.Critic; critique != nil {
		cost := fmt.Sprintf("%s, %d tokens, %.1fs", critique.Model, critique.InputTokens+critique.OutputTokens, float64(critique.DurationMS)/1000)
		s.printf("%s critic: %.2f  %s\n    %s\n", s.paint(dim, "·"), critique.Score, s.paint(dim, cost), inline(critique.Feedback))
		for _, omitted := range critique.LeftOut {
			s.printf("    %s\n", s.paint(dim, "not shown: "+omitted))
		}
	}
}

func (s *screen) checkResult(result schema.CheckResult, width int) {
	mark := s.paint(yellow, "?")
	switch result.Status {
	case schema.CheckPassed:
		mark = s.paint(green, "✓")
	case schema.CheckFailed:
		mark = s.paint(red, "✗")
	}
	took := (time.Duration(result.DurationMS) * time.Millisecond).Round(100 * time.Millisecond)
	s.printf("%s %s  %s  %s\n", mark, s.paint(bold, fmt.Sprintf("%-*s", width, result.Name)), counts(result), s.paint(dim, fmt.Sprintf("%.1fs", took.Seconds())))
	if result.Status == schema.CheckPassed {
		return
	}
	shown := result.Failures[:min(len(result.Failures), failuresShown)]
	for _, failure := range shown {
		origin := map[schema.Origin]string{schema.OriginNew: " (new)", schema.OriginBase: " (also on the base)"}[failure.Origin]
		s.printf("    %s%s\n", strings.TrimSpace(s.paint(red, failure.Name)+"  "+inline(location(failure.File, failure.Line))), origin)
		if lines := strings.Split(failure.Message, "\n"); failure.Message != "" {
			if len(lines) > messageLinesShown && result.Cause == schema.CauseTestsFailed {
				lines = append(lines[:messageLinesShown], "…")
			}
			s.printf("%s\n", indent("      ", strings.Join(lines, "\n")))
		}
	}
	if more := result.Failed + result.Errors - len(shown); more > 0 {
		s.printf("    and %d more in the log\n", more)
	}
	if result.Log != "" {
		s.printf("    %s\n", s.paint(dim, "log: "+result.Log))
	}
}

func counts(result schema.CheckResult) string {
	var parts []string
	for _, count := range []struct {
		n    int
		what string
	}{{result.Errors, "errored"}, {result.Failed - result.Known, "failed"}, {result.Known, "known to fail"}, {result.Passed, "passed"}, {result.Skipped, "skipped"}} {
		if count.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count.n, count.what))
		}
	}
	if result.Cause == schema.CauseTimeout {
		parts = append(parts, "timed out")
	} else if len(parts) == 0 || result.Cause == schema.CauseExitCode {
		parts = append(parts, fmt.Sprintf("exit %d", result.ExitCode))
	}
	return strings.Join(parts, ", ")
}

func location(file string, line int) string {
	if file == "" || line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func statusStyle(status schema.Status) style {
	switch status {
	case schema.Verified:
		return green
	case schema.Failed:
		return red
	}
	return yellow
}

func scope(verdict schema.Verdict) string {
	if verdict.Base == "" {
		return fmt.Sprintf("tree %.10s, with no base: %s", verdict.Tree, verdict.BaseReason)
	}
	files := "files"
	if verdict.ChangedFiles == 1 {
		files = "file"
	}
	return fmt.Sprintf("tree %.10s, %d %s changed since %.10s (%s)", verdict.Tree, verdict.ChangedFiles, files, verdict.Base, verdict.BaseReason)
}

// hints are for a person, so they go only to a terminal: an agent may be reading a pipe.
func (s *screen) hints(verdict schema.Verdict) {
	if !s.terminal {
		return
	}
	for _, result := range verdict.Checks {
		if result.Cause == schema.CauseNoResults {
			s.printf("hint: if %s has no test results to read, `loopllm init` offers to go by its exit code.\n", inline(result.Name))
		}
	}
	if slices.ContainsFunc(verdict.Findings, func(finding schema.Finding) bool { return finding.Rule == schema.RuleChecksChanged }) {
		s.printf("hint: if you meant to change the checks, approve them with `loopllm trust`.\n")
	}
	if slices.ContainsFunc(verdict.Findings, func(finding schema.Finding) bool {
		return finding.Accepted == nil && (finding.Severity == schema.Review || finding.Rule == schema.RuleKnownFailure || finding.Rule == schema.RuleCriticVeto)
	}) {
		s.printf("hint: once you have looked at a finding, `loopllm accept ID --reason TEXT` waives it.\n")
	}
}

func (s *screen) notes(notes []string) {
	for _, note := range notes {
		s.printf("%s\n", s.paint(dim, "note: "+note))
	}
}

func (s *screen) status(report schema.StatusReport) {
	if report.Running != nil {
		s.printf("A run is under way: %s.\n", inline(report.Running.Doing))
	}
	if report.Review != nil && !report.Review.Stale {
		defer s.treeReview(*report.Review)
	}
	if !report.Fresh {
		s.printf("%s  %s Run `loopllm verify`.\n", s.paint(yellow, string(report.Status)), inline(report.Summary))
		return
	}
	s.verdict(*report.Verdict)
	when, _ := time.Parse(time.RFC3339, report.VerdictAt)
	s.printf("%s It was given at %s.\n", report.Summary, when.Local().Format(time.DateTime))
}

func sourceHeading(report schema.ConfigReport) string {
	switch report.Source {
	case schema.SourceApproved:
		return "Approved checks:"
	case schema.SourceFile:
		return "Checks from .loopllm.yml, not approved for agents yet (`loopllm init` does that):"
	}
	return "Detected checks (`loopllm init` saves them and approves them for agents):"
}

// checks shows everything that a person approves.
func (s *screen) checks(checks []schema.Check) {
	width := 0
	for _, check := range checks {
		width = max(width, len([]rune(check.Name)))
	}
	for _, check := range checks {
		s.printf("  %s  %s\n", s.paint(bold, fmt.Sprintf("%-*s", width, check.Name)), inline(check.Run))
		if details := setup.Details(check); details != "" {
			s.printf("  %*s  %s\n", width, "", s.paint(dim, details))
		}
	}
}

func (s *screen) rules(levels map[string]schema.Severity) {
	for _, rule := range slices.Sorted(maps.Keys(levels)) {
		s.printf("  rule %s: %s\n", inline(rule), levels[rule])
	}
}
