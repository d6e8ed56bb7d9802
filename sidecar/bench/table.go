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
	var beside, ratio, outcome string
	if compared {
		beside, ratio = fmt.Sprintf("%s (%s)", format(r.quantity, other), e.against), formatRatio(r.quantity, ours/other)
	}
	switch {
	case r.target.met == nil && compared:
	case r.target.met == nil, r.target.relative && !compared:
		outcome = "not compared"
	case ours > 0 && r.target.met(ours, other): // a figure that was never read meets nothing
		outcome = "met"
	default:
		outcome = "MISSED"
	}
	return "| " + strings.Join([]string{e.rowName(r), format(r.quantity, ours), beside, ratio, r.target.text, outcome}, " | ") + " |"
}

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
