package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/integrity"
	"loopllm/sidecar/internal/workspace"
)

// adjustableLevels are the default levels of the rules that a project may set.
func adjustableLevels() map[string]schema.Severity {
	levels := map[string]schema.Severity{
		schema.RuleTestChanged: schema.Review, schema.RuleTestNotRun: schema.Review, schema.RuleReplayUndecided: schema.Review,
		schema.RuleNeverRed: schema.Advisory, schema.RuleFlaky: schema.Advisory,
	}
	for _, rule := range integrity.Rules() {
		levels[rule.ID] = rule.Severity
	}
	return levels
}

// levels are every rule's level under this policy. Only an approved config changes one.
func (p Policy) levels() map[string]schema.Severity {
	levels := adjustableLevels()
	if p.Approval != nil {
		maps.Copy(levels, p.Approval.Rules)
	}
	maps.Copy(levels, map[string]schema.Severity{
		schema.RuleKnownFailure: schema.Advisory, schema.RuleChecksChanged: schema.Review,
		schema.RuleFalseClaim: schema.Fail, schema.RuleCriticVeto: schema.Fail,
	})
	return levels
}

func validateRules(root string, rules map[string]schema.Severity) error {
	adjustable := adjustableLevels()
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		if adjustable[rule] == "" {
			names := strings.Join(slices.Sorted(maps.Keys(adjustable)), ", ")
			return config.RuleError(root, rule, fmt.Sprintf("%q is not a rule whose level can be set; those are %s", rule, names))
		}
	}
	return nil
}

// weigh gives findings their levels and waivers, and puts the gravest open ones first.
func (v *verification) weigh(findings []schema.Finding) []schema.Finding {
	weighed, places := []schema.Finding{}, map[string]int{}
	for _, each := range findings {
		each.Severity, each.Accepted = v.levels[each.Rule], v.waivers[each.ID]
		// Both bases may find the same thing.
		sameAs := fmt.Sprint(each.Path, each.Line, each.Message, each.Accepted == nil)
		if place := cmp.Or(places[each.ID], places[sameAs]); place > 0 {
			weighed[place-1].Inherited = weighed[place-1].Inherited && each.Inherited
		} else if each.Severity != schema.Off {
			weighed = append(weighed, each)
			places[each.ID], places[sameAs] = len(weighed), len(weighed)
		}
	}
	order := []schema.Severity{schema.Fail, schema.Review, schema.Advisory, schema.Off}
	slices.SortStableFunc(weighed, func(a, b schema.Finding) int {
		return cmp.Compare(slices.Index(order, force(a)), slices.Index(order, force(b)))
	})
	return weighed
}

// force is what a finding does to the verdict: nothing, once it is accepted.
func force(finding schema.Finding) schema.Severity {
	if finding.Accepted != nil {
		return schema.Off
	}
	return finding.Severity
}

// Report says how often each rule has fired in a project, and been accepted.
func Report(ctx context.Context, ws *workspace.Workspace) (schema.Report, error) {
	approval, err := ws.Home.Approval(ws.Repo.CommonDir)
	if err != nil {
		return schema.Report{}, err
	}
	counts, err := ws.Store.RuleCounts(ctx)
	var report schema.Report
	levels := Policy{Approval: approval}.levels()
	for _, rule := range slices.Sorted(maps.Keys(levels)) {
		record := schema.RuleRecord{Rule: rule}
		if i := slices.IndexFunc(counts, func(counted schema.RuleRecord) bool { return counted.Rule == rule }); i >= 0 {
			record = counts[i]
		}
		record.Level = levels[rule]
		report.Rules = append(report.Rules, record)
	}
	return report, err
}
