// Package slop reads a change for the marks of careless output, and for what it improves.
// It is pure: it sees only the files that it is given.
package slop

import (
	"math"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
)

// signal is one mark of slop. One site counts for its weight, and many for up to twice that.
type signal struct {
	rule     string
	weight   float64
	severity schema.ReviewSeverity
	find     func([]*changeset.File) []site
	fix      string
}

type site struct {
	path    string
	line    int
	message string
}

func signals() []signal {
	return []signal{
		{"conflict_marker", 0.8, schema.ReviewFailure, conflictMarkers, "Finish resolving the conflict, and remove its markers."},
		{"placeholder", 0.35, schema.ReviewWarning, placeholders, "Write the missing code, or take the placeholder out."},
		{"debug_leftover", 0.2, schema.ReviewWarning, debugLeftovers, "Remove the debugging code."},
		{"commented_out", 0.2, schema.ReviewWarning, commentedOut, "Delete the commented-out code, or restore it."},
		{"whitespace_churn", 0.4, schema.ReviewWarning, whitespaceChurn, "Undo the reformatting, or give it a pull request of its own."},
		{"generated_churn", 0.4, schema.ReviewWarning, generatedChurn, "Leave the generated files out, or include the change that they come from."},
		{"stray_file", 0.2, schema.ReviewWarning, strayFiles, "Remove the stray files, and have git ignore their kind."},
		{"duplicated_block", 0.2, schema.ReviewWarning, duplicatedBlocks, "Keep one copy of the block and call it from each place."},
	}
}

// Assess gives a change's risk, and the findings behind it.
func Assess(files []*changeset.File) (schema.SlopRisk, []schema.ReviewFinding) {
	var findings []schema.ReviewFinding
	clean := 1.0
	for _, each := range signals() {
		sites := each.find(files)
		clean *= 1 - min(0.95, 2*each.weight*(1-math.Pow(0.5, float64(len(sites)))))
		for _, found := range sites {
			findings = append(findings, schema.ReviewFinding{
				Rule: each.rule, Severity: each.severity, Path: found.path, Line: found.line, Message: found.message, Fix: each.fix,
			})
		}
	}
	risk := math.Round((1-clean)*100) / 100
	return schema.SlopRisk{Risk: risk, Band: band(risk), Improvements: improvements(files)}, findings
}

func band(risk float64) string {
	switch {
	case risk == 0:
		return "clean"
	case risk <= 0.3:
		return "low"
	case risk < 0.6:
		return "elevated"
	}
	return "high"
}
