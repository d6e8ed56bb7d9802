package testreport

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	maxRunningBytes = 16 << 20
	// runningTestBytes is about what following one test costs, before its name and output.
	runningTestBytes = 200
)

// goPackage follows one test binary, whether through events or through text.
type goPackage struct {
	tally
	running map[string]*goTest
	began   int
	// untracked is set once there were more running tests than could be followed.
	untracked bool
	// saidResult is set by the binary's closing PASS or FAIL, which an early exit never prints.
	saidResult bool
	output     goOutput
}

type goTest struct {
	order  int
	paused bool
	output goOutput
}

// goEnding is what the go command says about a package.
type goEnding struct {
	failed, cached bool
	// buildErrors is the compiler's output, when that is why it failed.
	buildErrors string
}

func newGoPackage(spent *budget) *goPackage {
	return &goPackage{tally: tally{spent: spent}, running: map[string]*goTest{}}
}

func (p *goPackage) begin(name string) {
	p.began++
	p.saidResult = false
	p.release(name)
	if p.spent.runningBytes >= maxRunningBytes {
		p.untracked = true
		return
	}
	p.spent.runningBytes += runningTestBytes + len(name)
	p.running[strings.Clone(name)] = &goTest{order: p.began}
}

func (p *goPackage) release(name string) {
	if test := p.running[name]; test != nil {
		p.spent.runningBytes -= runningTestBytes + len(name) + test.output.size()
		delete(p.running, name)
	}
}

func (p *goPackage) setPaused(name string, paused bool) {
	if test := p.running[name]; test != nil {
		test.paused = paused
	}
}

// write takes output of the named test, or of the package if that test is not running.
func (p *goPackage) write(name, text string, isError bool) {
	output := &p.output
	if test := p.running[name]; test != nil {
		output = &test.output
	}
	if p.spent.runningBytes < maxRunningBytes {
		p.spent.runningBytes -= output.size()
		output.write(text, isError)
		p.spent.runningBytes += output.size()
	}
}

func (p *goPackage) end(name string, outcome Outcome) {
	result := Test{Name: name, Outcome: outcome}
	if test := p.running[name]; test != nil && outcome == Failed && p.spent.wantsDetail() {
		result.File, result.Line, result.Message = test.output.failure()
	}
	p.release(name)
	p.add(result)
}

// unfinished lists the tests that began and never ended, in order.
func (p *goPackage) unfinished() []string {
	names := slices.SortedFunc(maps.Keys(p.running), func(a, b string) int {
		return cmp.Compare(p.running[a].order, p.running[b].order)
	})
	// A benchmark that passes has no ending of its own.
	return slices.DeleteFunc(names, func(name string) bool { return p.saidResult && strings.HasPrefix(name, "Benchmark") })
}

// close gives the package's results.
func (p *goPackage) close(name string, ending goEnding) Report {
	name = clip(name)
	defer p.releaseAll()
	if ending.cached {
		return Report{Cached: []string{name}}
	}
	unfinished, label := p.unfinished(), cmp.Or(name, "go test")
	if len(unfinished) > 0 {
		p.markIncomplete(label + ": " + clip(unfinished[len(unfinished)-1]) + " began and never ended")
	} else if p.began > 0 && !p.saidResult {
		p.markIncomplete(label + ": the test binary ended early")
	}
	if ending.failed {
		p.blame(unfinished, name, ending.buildErrors)
	}
	for i := range p.Tests {
		p.Tests[i].Suite = name
	}
	p.explainParents()
	return p.Report
}

func (p *goPackage) explainParents() {
	parents := map[string]bool{}
	for _, test := range p.Tests {
		if parent, _ := cutLast(test.Name, "/"); test.Outcome == Failed {
			parents[parent] = true
		}
	}
	for i, test := range p.Tests {
		if test.Outcome == Failed && test.Message == "" && parents[test.Name] {
			p.Tests[i].Message = "a subtest failed"
		}
	}
}

// blame accounts for a failed package: the tests that a crash cut off, or else the package itself.
func (p *goPackage) blame(unfinished []string, name, buildErrors string) {
	for _, test := range slices.Backward(unfinished) {
		if !p.running[test].paused {
			p.end(test, Failed)
		}
	}
	switch {
	case buildErrors != "":
		file, line := Locate(buildErrors, "")
		p.addError(Test{Suite: name, Name: "build", File: file, Line: line, Message: buildErrors})
	case p.Failed == 0:
		file, line, message := p.output.failure()
		message = cmp.Or(message, "the package failed, but none of its tests did")
		p.addError(Test{Suite: name, Name: "package", File: file, Line: line, Message: message})
	}
}

func (p *goPackage) releaseAll() {
	for name := range p.running {
		p.release(name)
	}
	p.spent.runningBytes -= p.output.size()
}
