package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"loopllm/sidecar/internal/testreport"
)

const goSource = "go test -json"

// prepareGo adds flags to a `go test` that prints straight to us, and reaches
// any other through a shim. GOFLAGS would change `go list` and `go env` too,
// and Makefiles hand it to `go build`.
func prepareGo(l *launch) error {
	overlay, wrapper, err := l.goSelectionFlags()
	if err != nil {
		return err
	}
	flags := "-json -count=1"
	for _, flag := range []string{overlay, wrapper} {
		if flag != "" {
			flags += " " + quote(flag)
		}
	}
	// In the console, direct runs could not be told from what shimmed ones print.
	mayReachShim := !onWindows && slices.ContainsFunc(l.line.calls, func(c call) bool {
		return !c.direct || !slices.Contains([]string{"go", "cd", "true", "echo"}, c.words[0])
	})
	for _, c := range l.line.callsOf("go") {
		if at, ok := goTestFlagsPlace(c); ok && c.direct && (!mayReachShim || c.words[0] != "go") {
			l.line.addArguments(c, at, flags)
			l.switchOffPlugins(c)
		}
	}
	if !l.mentions("go test") && !nearGoModule(l.spec) {
		return nil
	}
	folder, err := l.install("go")
	if err != nil {
		return err
	}
	return l.shim("go", "go/go.sh", "plugins", folder, "overlay", overlay, "wrapper", wrapper)
}

// goTestFlagsPlace is the word that flags may follow: -C has to come first.
func goTestFlagsPlace(c call) (at int, ok bool) {
	skipFolder := func(at int) int {
		switch next := c.word(at + 1); {
		case next == "-C":
			return min(at+2, len(c.words)-1)
		case strings.HasPrefix(next, "-C="):
			return at + 1
		}
		return at
	}
	at = skipFolder(0) + 1
	if c.word(at) != "test" || slices.Contains(c.words, "-c") {
		return 0, false
	}
	return skipFolder(at), true
}

// goFoldersNear are the folders above dir, and those right below it.
func goFoldersNear(dir, root string) []string {
	folders := foldersUpTo(dir, root)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}

func nearGoModule(spec Spec) bool {
	return slices.ContainsFunc(goFoldersNear(spec.Dir, spec.Root), func(folder string) bool {
		return isFile(filepath.Join(folder, "go.mod")) || isFile(filepath.Join(folder, "go.work"))
	})
}

// goRecording reads the events that the shim kept of one `go test`.
type goRecording struct {
	console *testreport.Console
	path    string
}

func (g goRecording) readLine(line []byte) { g.console.Line(line) }

func (g goRecording) progress() (report testreport.Report) {
	report.Passed, report.Failed, report.Skipped = g.console.Counts()
	return report
}

func (g goRecording) finish() run {
	report, _, _ := g.console.Report()
	text, _ := os.ReadFile(g.path + ".exit")
	code, err := strconv.Atoi(strings.TrimSpace(string(text)))
	switch {
	case report.Incomplete != "":
	case err != nil:
		report.Incomplete = "go test never ended"
	case code != 0 && failureCount(report) == 0:
		report.Incomplete = fmt.Sprintf("go test exited %d", code)
	}
	return run{source: goSource, report: report}
}
