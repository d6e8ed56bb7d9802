package testreport

import "strings"

// tap finds TAP documents among other output.
type tap struct {
	tally
	recognised bool
	// document is nil until a line could begin one.
	document *tapDocument
}

func newTAP(spent *budget) *tap { return &tap{tally: tally{spent: spent}} }

func (t *tap) read(line string) bool {
	if t.document != nil && t.document.readDiagnostics(line) {
		return t.document.isMidRun()
	}
	text, indent := unindent(line)
	if text == "" || t.document == nil && text[0] != 'o' && text[0] != 'n' && text[0] != '1' && text[0] != 'T' {
		return false
	}
	if strings.HasPrefix(line, "TAP version 1") {
		t.finish()
		t.open().declared = true
	} else if planned, ok := parseTAPPlan(text); ok {
		t.readPlan(planned, indent)
	} else if point, ok := parseTAPPoint(text); ok {
		t.readPoint(point, indent)
	} else if t.document != nil {
		t.document.readOther(text, indent)
	}
	return t.document != nil && t.document.isMidRun()
}

func (t *tap) open() *tapDocument {
	if t.document == nil {
		t.document = newTAPDocument(t.spent)
	}
	return t.document
}

func (t *tap) readPlan(planned, indent int) {
	if indent == 0 && t.document != nil && t.document.top().hasPlan {
		t.finish()
	}
	t.open().readPlan(planned, indent)
}

func (t *tap) readPoint(point tapPoint, indent int) {
	if d := t.document; d != nil && point.number == 1 && indent == 0 && d.top().points > 0 && !d.isMidRun() {
		top := *d.top()
		// Stray "ok" lines came before a plan that belongs with what follows.
		if !d.declared && top.planIsLast && top.points != top.planned {
			t.document = nil
			t.open().readPlan(top.planned, 0)
		} else {
			t.finish()
		}
	}
	if t.document == nil && point.number != 1 {
		return
	}
	t.open().readPoint(point, indent)
}

func (t *tap) finish() {
	if t.document != nil && t.document.isTAP() {
		t.recognised = true
		t.absorb(t.document.close())
	}
	t.document = nil
}

func (t *tap) results() (Report, bool) {
	report := t.Report
	if t.document != nil && t.document.isTAP() {
		report.addCounts(t.document.Report)
		return report, true
	}
	return report, t.recognised
}
