package preflight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
)

// section is one row of the table. A finding that is more than a note sets its status.
type section struct {
	name    string
	aliases []string
	examine func(context.Context, *review) (schema.ReviewSection, error)
	// urgency orders fixes of one severity, so that none undoes an earlier one.
	urgency   int
	rerunWhen string
}

const verificationSection = "verification"

func sections() []section {
	return []section{
		{verificationSection, []string{"verify", "verdict", "checks"}, verification, 4, "the checks pass and no finding is open"},
		{"branch", []string{"freshness", "conflicts"}, branch, 2, "the branch has been committed, merged or rebased"},
		{"tests", []string{"test", "testevidence", "coverage"}, testEvidence, 5, "the tests are written"},
		{"slop", []string{"sloprisk"}, slopRisk, 3, "the files are cleaned up"},
		{"text", []string{"prtext", "textlint", "lint", "commits"}, text, 7, "the text is reworded"},
		{"secrets", []string{"secret", "secretscan", "leaks"}, secrets, 1, "no file or commit of the branch holds the secret"},
		{"policy", []string{"gate"}, policy, 6, "the change meets the rule"},
	}
}

// SectionNames lists the sections in the report's order.
func SectionNames() (names []string) {
	for _, each := range sections() {
		names = append(names, each.name)
	}
	return names
}

// chooseSections reads a comma-separated list. An empty one is all.
func chooseSections(list string) ([]section, error) {
	if list == "" {
		return sections(), nil
	}
	wanted := map[string]bool{}
	for typed := range strings.SplitSeq(list, ",") {
		name := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(typed))
		at := slices.IndexFunc(sections(), func(each section) bool { return each.name == name || slices.Contains(each.aliases, name) })
		if at < 0 {
			return nil, fmt.Errorf("unknown section %.40q; choose from %s", typed, strings.Join(SectionNames(), ", "))
		}
		wanted[sections()[at].name] = true
	}
	return slices.DeleteFunc(sections(), func(each section) bool { return !wanted[each.name] }), nil
}

const maxFindings = 50

// run keeps a section's own trouble from the others.
func (s section) run(ctx context.Context, r *review) schema.ReviewSection {
	result, err := s.examine(ctx, r)
	if err != nil {
		result = schema.ReviewSection{Reason: "This section could not finish.", Findings: []schema.ReviewFinding{{
			Rule: "error", Severity: schema.ReviewFailure, Message: err.Error(), Fix: "Remove the cause of this section's error.",
		}}}
	}
	slices.SortStableFunc(result.Findings, func(a, b schema.ReviewFinding) int { return gravity(b.Severity) - gravity(a.Severity) })
	if len(result.Findings) > 0 && result.Findings[0].Severity != schema.ReviewNote {
		result.Status = schema.ReviewStatus(result.Findings[0].Severity)
	}
	result.Name, result.Status = s.name, cmp.Or(result.Status, schema.ReviewPass)
	result.More = max(0, len(result.Findings)-maxFindings)
	result.Findings = append([]schema.ReviewFinding{}, result.Findings[:len(result.Findings)-result.More]...)
	return result
}

func skipped(reason string) (schema.ReviewSection, error) {
	return schema.ReviewSection{Status: schema.ReviewSkipped, Reason: reason}, nil
}

func gravity(severity schema.ReviewSeverity) int {
	return slices.Index([]schema.ReviewSeverity{schema.ReviewNote, schema.ReviewWarning, schema.ReviewFailure}, severity)
}

// findings collects a section's findings.
type findings []schema.ReviewFinding

func (f *findings) add(severity schema.ReviewSeverity, rule, path, message, fix string) {
	*f = append(*f, schema.ReviewFinding{Rule: rule, Severity: severity, Path: path, Message: message, Fix: fix})
}

// fixesFor joins the findings that one step answers, and puts what fails the review first.
func fixesFor(results []schema.ReviewSection) []schema.ReviewFix {
	table := map[string]section{}
	for _, each := range sections() {
		table[each.name] = each
	}
	fixes, places := []schema.ReviewFix{}, map[string][]string{}
	for _, result := range results {
		for _, each := range result.Findings {
			if each.Severity == schema.ReviewNote {
				continue
			}
			if _, listed := places[each.Fix]; !listed {
				places[each.Fix] = nil
				fixes = append(fixes, schema.ReviewFix{Section: result.Name, Severity: each.Severity, Step: each.Fix, RerunWhen: table[result.Name].rerunWhen})
			}
			if place := strings.TrimSuffix(fmt.Sprintf("%s:%d", each.Path, each.Line), ":0"); each.Path != "" && !slices.Contains(places[each.Fix], place) {
				places[each.Fix] = append(places[each.Fix], place)
			}
		}
	}
	for i := range fixes {
		fixes[i].Where = plain.Some(places[fixes[i].Step])
	}
	slices.SortStableFunc(fixes, func(a, b schema.ReviewFix) int {
		return cmp.Or(gravity(b.Severity)-gravity(a.Severity), table[a.Section].urgency-table[b.Section].urgency)
	})
	return fixes
}
