package main

import (
	"fmt"
	"time"
)

// target is what a row must reach. The zero value is no target.
type target struct {
	text string
	// relative targets need the peer's or floor's figure.
	relative bool
	met      func(ours, other float64) bool
}

func (t target) outcome(ours, other float64, compared bool) string {
	switch {
	case t.met == nil && compared:
		return ""
	case t.met == nil, t.relative && !compared:
		return "not compared"
	case ours > 0 && t.met(ours, other): // a figure that was never read meets nothing
		return "met"
	}
	return "MISSED"
}

func timesFaster(factor float64) target {
	return target{fmt.Sprintf("%g× faster", factor), true, func(ours, other float64) bool { return ours*factor <= other }}
}

func percentOf(percent float64) target {
	return target{fmt.Sprintf("≤ %g%%", percent), true, func(ours, other float64) bool { return ours*100 <= other*percent }}
}

func withinTimes(factor float64, slack time.Duration) target {
	text := fmt.Sprintf("≤ %g×", factor)
	if slack > 0 {
		text += fmt.Sprintf(" + %d ms", slack.Milliseconds())
	}
	return target{text, true, func(ours, other float64) bool { return ours <= other*factor+float64(slack) }}
}

func within(limit time.Duration) target {
	return target{fmt.Sprintf("≤ %g ms", float64(limit)/float64(time.Millisecond)), false, func(ours, _ float64) bool { return ours <= float64(limit) }}
}

func under(bytes float64) target {
	return target{fmt.Sprintf("< %g MB", bytes/megabyte), false, func(ours, _ float64) bool { return ours < bytes }}
}
