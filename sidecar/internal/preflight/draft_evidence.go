package preflight

import (
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prtext"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/tested"
)

// evidence says what was run, what was waived and what was not checked. It takes no more from a verdict than a receipt does.
func (d *draft) evidence() string {
	if d.verdict == nil {
		return "**Not verified.** This tree has no verdict that still holds.\n\n**Not checked**\n\n- Everything: there is no verdict."
	}
	facts := receipt.Describe(schema.Receipt{}, *d.verdict)
	var ran, open, waived []string
	for _, each := range facts.Checks {
		ran = append(ran, fmt.Sprintf("%s (%s): %s", d.text(each.Name), d.code(each.Run), outcome(each)))
	}
	if tally := d.verdict.RedGreen; tally != nil {
		ran = append(ran, fmt.Sprintf("New tests that fail on the base's code: %d of %d", tally.FailedOnBase, tally.NewTests))
	}
	measured := measure(d.ws.Root, d.verdict, d.changed)
	for _, f := range d.changed {
		if len(tested.LogicLines(f)) > 0 {
			measured.of(f)
		}
	}
	if patch, _ := measured.summary(); patch != nil {
		ran = append(ran, fmt.Sprintf("Changed lines that the tests ran: %d of %d", patch.Covered, patch.Total))
	}
	for _, each := range facts.Findings {
		line := d.code(each.Rule)
		if each.Path != "" {
			line += " in " + d.code(each.Path)
		}
		if line += ": " + d.text(each.Message); each.Accepted != nil {
			name, _, _ := strings.Cut(each.Accepted.By, " <")
			waived = append(waived, line+" Accepted by "+d.text(name)+": "+d.text(each.Accepted.Reason))
		} else {
			open = append(open, line)
		}
	}
	parts := []string{fmt.Sprintf("PromptLoop's verdict on tree `%.10s`: **%s**.", facts.Tree, facts.Status), list(ran)}
	for _, each := range []struct {
		title string
		lines []string
	}{{"Findings", open}, {"Waivers", waived}, {"Not checked", d.gaps(facts)}} {
		if len(each.lines) > 0 {
			parts = append(parts, "**"+each.title+"**", list(each.lines))
		}
	}
	return strings.Join(parts, "\n\n")
}

func outcome(result schema.ReceiptCheck) string {
	if result.Passed+result.Failed+result.Skipped == 0 {
		return fmt.Sprintf("%s, with exit code %d and no test results", result.Status, result.ExitCode)
	}
	text := plain.Count(result.Passed, "test") + " passed"
	for _, each := range []struct {
		count int
		what  string
	}{{result.Failed - result.Known, "failed"}, {result.Known, "known to fail"}, {result.Skipped, "skipped"}} {
		if each.count > 0 {
			text += fmt.Sprintf(", %d %s", each.count, each.what)
		}
	}
	if result.Status != schema.CheckPassed {
		text = fmt.Sprintf("**%s**; %s", result.Status, text)
	}
	return text
}

func (d *draft) gaps(facts schema.Receipt) (gaps []string) {
	for _, each := range facts.NotChecked {
		gaps = append(gaps, d.text(each.Name+": "+each.Reason))
	}
	if len(facts.Checks) == 0 {
		gaps = append(gaps, "Everything: no check ran.")
	}
	if !d.committed() {
		gaps = append(gaps, "The commits as pushed: the checks ran with uncommitted work in "+plain.Count(len(d.pending), "file")+".")
	}
	if facts.Base != d.mergeBase {
		gaps = append(gaps, fmt.Sprintf("The change from this pull request's base: the verdict's base is `%.10s`, not `%.10s`.", facts.Base, d.mergeBase))
	}
	return append(gaps, "Platforms other than "+facts.Platform+".")
}

// committed overlooks the config, which init leaves edited.
func (d *draft) committed() bool {
	return len(d.pending) == 0 || slices.Equal(d.pending, []string{config.FileName})
}

func (d *draft) proven() (proven prtext.Proven) {
	if !d.committed() {
		return proven
	}
	for _, f := range d.changed {
		proven.TestsAdded = proven.TestsAdded || f.Kind != changeset.Fixture && f.AddsTests() && f.Added > f.Removed
		proven.DocsUpdated = proven.DocsUpdated || f.Kind == changeset.Docs && f.Added > 0 && !prtext.IsTemplate(f.Path) &&
			!changeset.ContainsAny(strings.ToLower(f.Path), "change", "licen", "history", "news", "authors")
	}
	if d.verdict == nil || d.verdict.Status != schema.Verified {
		return proven
	}
	passed, failed := 0, 0
	for _, result := range d.verdict.Checks {
		passed, failed = passed+result.Passed, failed+result.Failed
	}
	proven.TestsPass = passed > 0 && failed == 0 && len(d.verdict.NotChecked) == 0
	proven.TestsNeedChange = d.verdict.RedGreen != nil && d.verdict.RedGreen.FailedOnBase > 0
	return proven
}
