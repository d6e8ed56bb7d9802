package testreport

import "slices"

// totals are the figures of a runner's closing line.
type totals struct{ passed, failed, skipped, errors int }

// summary is the part shared by runners that print totals and describe only
// their failures. A described failure is listed only once totals vouch for it,
// so a look-alike in a passing test's log stays quiet.
type summary struct {
	tally
	runner     string
	recognised bool
	// running is set between a runner's banner and its totals.
	running bool
	// described holds failures until totals vouch for them.
	described tally
	// unnamed is how many counted failures have no description yet.
	unnamed int
	block   *failureBlock
}

// failureBlock is a failure whose text is being read.
type failureBlock struct {
	Test
	isError bool
	text    excerpt
}

func newSummary(runner string, spent *budget) summary {
	return summary{runner: runner, tally: tally{spent: spent}, described: tally{spent: spent}}
}

// beginRun notes a runner's banner. A run before it that gave no totals died.
func (s *summary) beginRun() {
	s.finish()
	s.running, s.recognised = true, true
}

func (s *summary) beginFailure(test Test) {
	s.endBlock()
	test.Outcome = Failed
	s.block = &failureBlock{Test: test}
}

func (s *summary) beginError(test Test) {
	s.beginFailure(test)
	s.block.isError = true
}

// collect adds a line to the failure being read, if any.
func (s *summary) collect(line string) {
	if s.block != nil {
		s.block.text.addLine(line)
	}
}

func (s *summary) endBlock() {
	if s.block == nil {
		return
	}
	block := s.block
	s.block = nil
	if text := block.text.String(); s.spent.wantsDetail() {
		block.Message = dedent(text)
		block.locateIn(text)
	}
	if block.isError {
		s.described.addError(block.Test)
	} else {
		s.described.list(block.Test)
	}
}

// total ends a run with the runner's figures.
func (s *summary) total(t totals) {
	s.running, s.recognised = false, true
	s.Passed, s.Failed, s.Skipped = s.Passed+t.passed, s.Failed+t.failed, s.Skipped+t.skipped
	s.unnamed = t.failed
	s.endBlock()
	if t.errors > 0 && len(s.described.Errors) == 0 {
		s.addError(Test{Name: s.runner, Message: s.runner + " reported an error outside its tests"})
	}
	if t.errors > 0 {
		s.absorb(Report{Errors: s.described.Errors})
	}
	s.listDescribed()
}

// listDescribed lists as many described failures as were counted, and drops the rest.
func (s *summary) listDescribed() {
	s.endBlock()
	vouched := s.described.Tests[:min(s.unnamed, len(s.described.Tests))]
	s.Tests = append(s.Tests, vouched...)
	s.unnamed -= len(vouched)
	s.forgetDescribed()
}

func (s *summary) forgetDescribed() { s.block, s.described.Report = nil, Report{} }

func (s *summary) finish() {
	if s.running {
		s.endBlock()
		s.total(totals{failed: len(s.described.Tests), errors: len(s.described.Errors)})
		s.markIncomplete(s.runner + " ended before its summary")
	}
	s.endBlock()
	s.forgetDescribed()
}

func (s *summary) results() (Report, bool) { return s.Report, s.recognised }

// forgetFailure drops what was described of a test that is being tried again.
func (s *summary) forgetFailure(test Test) {
	s.endBlock()
	s.described.Tests = slices.DeleteFunc(s.described.Tests, func(other Test) bool {
		return other.Suite == test.Suite && other.Name == test.Name
	})
}

// withFileErrors adds the errors of runners that count failed files apart from
// failed tests: a file can fail to load, or fail with no test to blame.
func (s *summary) withFileErrors(failedFiles int, t totals) totals {
	s.endBlock()
	if failedFiles > t.failed || failedFiles > 0 && len(s.described.Errors) > 0 {
		t.errors++
	}
	return t
}
