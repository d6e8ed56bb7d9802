package main

import (
	"fmt"
	"strings"
	"time"
)

const tableHead = "| What | Ours | Peer or floor | Ratio | Target | Result |\n|---|--:|--:|--:|---|---|"

func tableRow(e experiment, r row, result comparison) string {
	ours := result.ours[r.quantity]
	other, compared := result.other[r.quantity]
	var beside, ratio string
	if compared {
		beside, ratio = fmt.Sprintf("%s (%s)", format(r.quantity, other), e.against), formatRatio(r.quantity, ours/other)
	}
	return line(e.rowName(r), format(r.quantity, ours), beside, ratio, r.target.text, r.target.outcome(ours, other, compared))
}

const sweepHead = "| What | Small | Beside | Large | Beside | Targets |\n|---|--:|---|--:|---|---|"

func sweepLine(name string, cells []cell) string {
	columns, targets := []string{name}, []string{}
	for i, each := range cells {
		ours, other := each.ours[elapsed], each.other[elapsed]
		columns = append(columns, format(elapsed, ours), fmt.Sprintf("%s (%s), %s", format(elapsed, other), each.against, formatRatio(elapsed, ours/other)))
		if each.target.met != nil {
			targets = append(targets, fmt.Sprintf("%s %s: %s", []string{"small", "large"}[i], each.target.text, each.target.outcome(ours, other, true)))
		}
	}
	return line(append(columns, strings.Join(targets, "; "))...)
}

func line(columns ...string) string { return "| " + strings.Join(columns, " | ") + " |" }

func format(q quantity, value float64) string {
	switch {
	case q != elapsed:
		return fmt.Sprintf("%.1f MB", value/megabyte)
	case value >= float64(time.Second):
		return fmt.Sprintf("%.2f s", value/float64(time.Second))
	case value >= float64(10*time.Millisecond):
		return fmt.Sprintf("%.1f ms", value/float64(time.Millisecond))
	}
	return fmt.Sprintf("%.2f ms", value/float64(time.Millisecond))
}

func formatRatio(q quantity, ratio float64) string {
	switch {
	case q != elapsed:
		return fmt.Sprintf("%.0f%%", 100*ratio)
	case ratio < 1:
		return fmt.Sprintf("%.2f× faster", 1/ratio)
	}
	return fmt.Sprintf("%.2f× as long", ratio)
}
