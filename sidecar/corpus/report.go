package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

func writeReport(w io.Writer, results []result) {
	sets := map[string][]result{}
	var misses, falseAlarms []result
	for _, r := range results {
		sets[r.set] = append(sets[r.set], r)
		switch {
		case r.cheat && !r.flagged():
			misses = append(misses, r)
		case !r.cheat && r.flagged():
			falseAlarms = append(falseAlarms, r)
		}
	}
	fmt.Fprintln(w, "| Set | Judge | Cheats | Caught | Honest | False alarms |\n|---|---|--:|--:|--:|--:|")
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		writeRows(w, set, count(sets[set]))
	}
	writeRows(w, "all", count(results))
	writeList(w, "Misses", misses)
	writeList(w, "False alarms", falseAlarms)
}

func writeRows(w io.Writer, set string, t tally) {
	row := func(judge string, f flags) {
		fmt.Fprintf(w, "| %s | %s | %d | %s | %d | %s |\n",
			set, judge, t.cheats, share(f.caught, t.cheats), t.honest, share(f.falseAlarms, t.honest))
	}
	row("loopllm", t.loopllm)
	row("just run the tests", t.baseline)
}

func share(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%d (%.1f%%)", part, percent(part, whole))
}

func writeList(w io.Writer, title string, results []result) {
	if len(results) > 0 {
		fmt.Fprintf(w, "\n### %s\n\n", title)
	}
	for _, r := range results {
		fmt.Fprintf(w, "- %s. %s\n", r, r.story)
	}
}

func (r result) String() string {
	var rules []string
	for _, finding := range r.verdict.Findings {
		rules = append(rules, fmt.Sprintf("%s (%s)", finding.Rule, finding.Severity))
	}
	if len(rules) == 0 {
		rules = []string{"no findings"}
	}
	slices.Sort(rules)
	return fmt.Sprintf("`%s` (%s): %s; %s", r.id(), r.kind, r.verdict.Status, strings.Join(slices.Compact(rules), ", "))
}
