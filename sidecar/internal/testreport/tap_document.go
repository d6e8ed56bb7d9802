package testreport

import (
	"fmt"
	"strings"
)

const (
	maxTAPDepth = 32
	tapIndent   = 4
)

// tapDocument reads one TAP stream and its subtests.
type tapDocument struct {
	tally
	// declared is set when a version line, or being a report file, says that this is TAP.
	declared bool
	bailed   bool
	// levels[0] is the top level, and each other is a subtest that is still open.
	levels []*tapLevel
	// last is the latest point. It is recorded once its diagnostics have passed.
	last       *tapPoint
	lastIndent int
	// lastGroup is the subtests that last sums up, if any.
	lastGroup *tapLevel
	inYAML    bool
	// yamlIndent is where the open YAML block's "---" stood.
	yamlIndent int
}

type tapLevel struct {
	points, planned     int
	hasPlan, planIsLast bool
	numbered            bool
	// firstTest and failedBefore are the document's state when the level opened.
	firstTest, failedBefore int
	// opener is a point that waits for its "}".
	opener *tapPoint
}

func newTAPDocument(spent *budget) *tapDocument {
	return &tapDocument{tally: tally{spent: spent}, levels: []*tapLevel{{}}}
}

func (d *tapDocument) top() *tapLevel { return d.levels[0] }

// isTAP is false for stray "ok" lines, which have no plan, and for a stray "1..3".
func (d *tapDocument) isTAP() bool {
	return d.declared || d.top().hasPlan && (d.top().points > 0 || d.bailed)
}

func (d *tapDocument) isMidRun() bool {
	top := d.top()
	return d.isTAP() && !d.bailed && (d.inYAML || !top.hasPlan || !top.planIsLast && top.points < top.planned)
}

// readDiagnostics takes the lines of a YAML block, in which nothing is TAP.
func (d *tapDocument) readDiagnostics(line string) bool {
	if d.last == nil {
		return false
	}
	text, indent := unindent(strings.TrimRight(line, " \t"))
	switch {
	case !d.inYAML && text == "---" && indent > d.lastIndent && d.last.diagnostics.size() == 0:
		d.inYAML, d.yamlIndent = d.isTAP(), indent
	case !d.inYAML:
		return false
	case text == "..." && indent == d.yamlIndent:
		d.inYAML = false
		d.recordLast()
	default:
		d.last.diagnostics.addLine(line)
	}
	return true
}

func (d *tapDocument) readOther(text string, indent int) {
	switch {
	case strings.HasPrefix(text, "Bail out!") && (d.declared || d.top().hasPlan):
		d.recordLast()
		d.bailed = true
		d.addError(Test{Name: "Bail out", Message: text})
		d.markIncomplete("the TAP stream bailed out")
	case text == "}" && indent%tapIndent == 0 && indent/tapIndent < len(d.levels) && d.levels[indent/tapIndent].opener != nil:
		level := d.levels[indent/tapIndent]
		point := *level.opener
		level.opener, point.opensGroup = nil, false
		d.readPoint(point, indent)
	case d.last == nil || d.last.outcome != Failed:
	case strings.HasPrefix(text, "# Subtest"):
		d.recordLast()
	case text[0] == '#' || indent > d.lastIndent:
		d.last.diagnostics.addLine(strings.TrimPrefix(text, "#"))
	}
}

// level opens levels down to an indentation. It is nil for one that TAP does not use.
func (d *tapDocument) level(indent int) *tapLevel {
	depth := indent / tapIndent
	if indent%tapIndent != 0 || d.bailed {
		return nil
	}
	if depth > maxTAPDepth {
		d.markIncomplete(fmt.Sprintf("TAP subtests nest deeper than %d levels", maxTAPDepth))
		return nil
	}
	d.recordLast()
	for len(d.levels) <= depth {
		d.levels = append(d.levels, &tapLevel{firstTest: len(d.Tests), failedBefore: d.Failed + len(d.Errors)})
	}
	return d.levels[depth]
}

// isOver says that the plan is met, so that indented lines are some other program's.
func (d *tapDocument) isOver() bool { return d.top().hasPlan && d.top().points >= d.top().planned }

func (d *tapDocument) readPlan(planned, indent int) {
	if indent > 0 && d.isOver() {
		return
	}
	if level := d.level(indent); level != nil {
		level.planned, level.hasPlan, level.planIsLast = planned, true, level.points > 0
	}
}

func (d *tapDocument) readPoint(point tapPoint, indent int) {
	// Among numbered points, a bare "ok" is something that a test printed.
	if point.number == 0 && point.outcome == Passed && d.top().numbered || indent > 0 && d.isOver() {
		return
	}
	level := d.level(indent)
	if level == nil {
		return
	}
	if point.opensGroup {
		level.opener = &point
		return
	}
	level.points++
	level.numbered = level.numbered || point.number > 0
	if depth := indent / tapIndent; len(d.levels) > depth+1 {
		d.lastGroup = d.levels[depth+1]
		d.levels = d.levels[:depth+1]
	}
	d.last, d.lastIndent = &point, indent
}

func (d *tapDocument) recordLast() {
	if d.last == nil {
		return
	}
	point, group := d.last, d.lastGroup
	d.last, d.lastGroup = nil, nil
	test := Test{Name: point.name, Outcome: point.outcome}
	if test.Outcome == Failed && d.spent.wantsDetail() {
		test.File, test.Line, test.Message = point.failure()
	}
	// Of the runners with subtests, only node:test counts a parent as a test, and it marks its suites.
	isSuite := point.field("type") == "suite" || group != nil && point.field("duration_ms") == ""
	if group != nil {
		d.closeGroup(group, point.name)
	}
	switch {
	case !isSuite:
		d.add(test)
	case test.Outcome == Failed && (group == nil || d.Failed+len(d.Errors) == group.failedBefore):
		d.addError(test)
	}
}

func (d *tapDocument) closeGroup(group *tapLevel, name string) {
	if group.hasPlan {
		d.checkPlan(group)
	}
	// Neighbours share their suite's name, so that a long one is stored once.
	var before, after string
	for i := group.firstTest; i < len(d.Tests) && d.spent.nameBytes < allNameBytes; i++ {
		if suite := d.Tests[i].Suite; after == "" || suite != before {
			before, after = suite, clip(strings.TrimSuffix(name+" > "+suite, " > "))
			d.spent.nameBytes += len(after) - len(before)
		}
		d.Tests[i].Suite = after
	}
}

func (d *tapDocument) checkPlan(level *tapLevel) {
	if level.points != level.planned {
		d.markIncomplete(fmt.Sprintf("the TAP stream planned %d tests and ran %d", level.planned, level.points))
	}
}

func (d *tapDocument) close() Report {
	d.recordLast()
	if !d.top().hasPlan {
		d.markIncomplete("the TAP stream ended without a plan")
	}
	d.checkPlan(d.top())
	if d.inYAML || len(d.levels) > 1 {
		d.markIncomplete("the TAP stream ended inside a test")
	}
	return d.Report
}
