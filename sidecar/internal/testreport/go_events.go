package testreport

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

// maxOpenPackages is far above the number that the go command runs at once.
const maxOpenPackages = 1024

// goEvent is one line of `go test -json`.
type goEvent struct {
	Action, Package, Test   string
	Output, OutputType      string
	ImportPath, FailedBuild string
}

func (e *goEvent) readable() []byte {
	if e.Output == "" {
		return nil
	}
	return append([]byte{}, strings.TrimSuffix(e.Output, "\n")...)
}

// goEvents reads `go test -json`, where packages and parallel tests interleave.
type goEvents struct {
	tally
	recognised bool
	open       map[string]*goEventPackage
	builds     map[string]*excerpt
}

type goEventPackage struct {
	*goPackage
	// summarised is set by the go command's "ok" line.
	summarised, cached bool
}

func newGoEvents(spent *budget) *goEvents {
	return &goEvents{tally: tally{spent: spent}, open: map[string]*goEventPackage{}, builds: map[string]*excerpt{}}
}

// read has nothing to do: a stream offers each line to readEvent first, and
// shows no event to the other readers.
func (g *goEvents) read(string) bool { return false }

func (g *goEvents) readEvent(line string) (*goEvent, bool) {
	if !strings.HasPrefix(line, `{"Time":`) && !strings.HasPrefix(line, `{"Action":`) && !strings.HasPrefix(line, `{"ImportPath":`) {
		return nil, false
	}
	event := &goEvent{}
	// This decoder is eight times as quick as encoding/json, and each test has four events.
	rest, err := json.Parse([]byte(line), event, json.ZeroCopy|json.DontMatchCaseInsensitiveStructFields)
	if err != nil || len(rest) > 0 || !g.isEvent(event) {
		return nil, false
	}
	g.recognised = true
	if event.ImportPath == "" {
		g.readTestEvent(event)
	} else {
		g.readBuildOutput(event)
	}
	return event, true
}

// isEvent turns down a program's own JSON log. Run by itself, test2json names no package.
func (g *goEvents) isEvent(event *goEvent) bool {
	switch event.Action {
	case "start", "run", "pause", "cont", "output", "pass", "fail", "skip", "bench", "attr", "artifacts":
		return event.Package != "" || event.Test != "" || g.open[""] != nil
	case "build-output", "build-fail":
		return event.ImportPath != ""
	}
	return false
}

// readBuildOutput only keeps the text: a package that needs the build fails in its own event.
func (g *goEvents) readBuildOutput(event *goEvent) {
	if g.builds[event.ImportPath] == nil && len(g.builds) < maxOpenPackages {
		g.builds[clip(event.ImportPath)] = &excerpt{}
	}
	if build := g.builds[event.ImportPath]; build != nil {
		build.add(event.Output)
	}
}

func (g *goEvents) readTestEvent(event *goEvent) {
	name := event.Package[:min(len(event.Package), maxNameBytes)]
	if event.Action == "start" && g.open[name] != nil {
		g.abandon(name)
	}
	pkg := g.open[name]
	if pkg == nil {
		if len(g.open) >= maxOpenPackages {
			g.markIncomplete("go test began more packages at once than can be followed")
			return
		}
		pkg = &goEventPackage{goPackage: newGoPackage(g.spent)}
		g.open[strings.Clone(name)] = pkg
	}
	outcome, ends := goOutcome(event.Action)
	switch {
	// After an early exit, the package's result is credited to the test that was running.
	case ends && (event.Test == "" || pkg.summarised):
		g.close(name, goEnding{failed: outcome == Failed, cached: pkg.cached, buildErrors: g.buildErrors(event)})
	case ends:
		pkg.end(event.Test, outcome)
	case event.Action == "run":
		pkg.begin(event.Test)
	case event.Action == "pause" || event.Action == "cont":
		pkg.setPaused(event.Test, event.Action == "pause")
	case event.Action == "output":
		pkg.readOutput(event)
	}
}

func (p *goEventPackage) readOutput(event *goEvent) {
	text, _ := unindent(event.Output)
	name, note, failed, isPackageLine := cutGoPackageLine(event.Output)
	p.summarised = isPackageLine && name == event.Package && !failed
	switch {
	case isPackageLine && name == event.Package:
		p.cached = strings.HasPrefix(note, "(cached)")
	case event.Test == "" && (text == "PASS\n" || text == "FAIL\n"):
		p.saidResult = true
	case isGoFraming(text, event.Test):
	default:
		p.write(event.Test, event.Output, event.OutputType == "error")
	}
}

// isGoFraming recognises "=== RUN   Name" and "--- FAIL: Name", which have events of their own.
func isGoFraming(text, test string) bool {
	return (strings.HasPrefix(text, "=== ") || strings.HasPrefix(text, "--- ")) && test != "" && strings.Contains(text, " "+test)
}

func (g *goEvents) buildErrors(event *goEvent) string {
	if event.FailedBuild == "" {
		return ""
	}
	var text string
	if build := g.builds[event.FailedBuild]; build != nil {
		text = build.String()
	}
	return cmp.Or(text, event.FailedBuild+" does not build")
}

func (g *goEvents) close(name string, ending goEnding) {
	g.absorb(g.open[name].close(name, ending))
	delete(g.open, name)
}

func (g *goEvents) abandon(name string) {
	g.close(name, goEnding{})
	g.markIncomplete(clip(name) + ": go test gave no result for the package")
}

func (g *goEvents) finish() {
	for _, name := range slices.Sorted(maps.Keys(g.open)) {
		g.abandon(name)
	}
}

func (g *goEvents) results() (Report, bool) {
	report := g.Report
	for _, pkg := range g.open {
		report.addCounts(pkg.Report)
	}
	return report, g.recognised
}
