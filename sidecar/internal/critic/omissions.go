package critic

import (
	"fmt"
	"strings"
)

type reason int

const (
	secretFile reason = iota
	unreadable
	shownInPart
	overBudget
	reasonCount
)

// omissions names what the critic is not shown, by reason.
type omissions [reasonCount][]string

func (o *omissions) add(why reason, name string) { o[why] = append(o[why], name) }

// describe gives one line for each reason, since a verdict must stay small.
func (o *omissions) describe() []string {
	const maxNames = 5
	titles := [reasonCount]string{"secret files", "binary or too large", "shown in part (token budget)", "not shown (token budget)"}
	var lines []string
	for why, names := range o {
		if len(names) == 0 {
			continue
		}
		line := titles[why] + ": " + clean(strings.Join(names[:min(len(names), maxNames)], ", "), 300)
		if len(names) > maxNames {
			line += fmt.Sprintf(" and %d more", len(names)-maxNames)
		}
		lines = append(lines, line)
	}
	return lines
}
