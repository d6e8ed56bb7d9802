package testreport

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const maxTraceBytes = 64 << 10

// framePatterns each capture a file and a line. The first to match a line wins.
var framePatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`File "([^"]+)", line (\d+)`),                // Python
		regexp.MustCompile(` in (.+):line (\d+)`),                       // .NET
		regexp.MustCompile(`^\s*at (?:.*? )??\((.+?):(\d+)(?::\d+)?\)`), // JavaScript, named
		regexp.MustCompile(`^\s*at (?:async )?([^(]+?):(\d+):\d+`),      // JavaScript, anonymous
		regexp.MustCompile(`panicked at (?:'.*', )?(.+?):(\d+):\d+`),    // Rust
		regexp.MustCompile(`^\t(\S.*\.go):(\d+)(?: \+0x|$)`),            // Go
		regexp.MustCompile(`((?:file://)?/?(?:\b[A-Za-z]:)?[^\s:()\[\]'"<>=,]+\.(?:` + sourceExtensions + `)):(\d+)`),
	}
})

const sourceExtensions = `go|rs|py|[cm]?[jt]sx?|vue|svelte|java|kts?|scala|groovy|clj|cs|fs|vb|rb|php|exs?|swift|dart|lua|c|cc|cpp|cxx|h|hpp|sh|bats|t|feature`

// foreignFrames mark lines of a trace that belong to a dependency or a runtime.
var foreignFrames = []string{
	"node_modules/", "(node:", " node:", "(internal/", "site-packages/", "dist-packages/", "/lib/python", `File "<`,
	"/Lib/unittest/", "/src/runtime/", "/src/testing/", "/src/reflect/", "/pkg/mod/", "_testmain.go",
	"/rustc/", "/.cargo/registry/", "/rustlib/", "/gems/", "/vendor/",
	"at java.", "at jdk.", "at sun.", "at kotlin.", "at scala.", "org.junit.", "at junit.", "org.opentest4j.",
	"org.testng.", "org.assertj.", "org.hamcrest.", "org.mockito.", "org.scalatest.", "at org.gradle.",
	"org.apache.maven.", "at System.", "at Microsoft.", "at Xunit.", "at NUnit.",
}

// Locate finds the file and line of a failure in a stack trace or message. It
// prefers the innermost frame in testFile, then the innermost in the project.
func Locate(trace, testFile string) (file string, line int) {
	return locate(trace, func(file string) bool { return testFile != "" && sameFile(file, testFile) })
}

// locateInClass is Locate for runners that name a test's class or module, not its file.
func locateInClass(trace, class string) (file string, line int) {
	names := strings.FieldsFunc(class, func(r rune) bool { return strings.ContainsRune(`.$+/\`, r) })
	return locate(trace, func(file string) bool {
		base := file[strings.LastIndexAny(file, `/\`)+1:]
		return sameFile(file, class) || slices.Contains(names, strings.TrimSuffix(base, path.Ext(base)))
	})
}

// locateIn places a failure that has no line yet, guided by its file or else its suite.
func (t *Test) locateIn(trace string) {
	if t.Line > 0 {
		return
	}
	var file string
	if t.File != "" {
		file, t.Line = Locate(trace, t.File)
	} else {
		file, t.Line = locateInClass(trace, t.Suite)
	}
	t.File = cmp.Or(file, t.File)
}

func locate(trace string, isTestFile func(string) bool) (file string, line int) {
	if len(trace) > maxTraceBytes {
		trace = trace[:maxTraceBytes/2] + "\n" + trace[len(trace)-maxTraceBytes/2:]
	}
	frames := projectFrames(string(stripEscapes(nil, []byte(trace))))
	for _, frame := range frames {
		if isTestFile(frame.file) {
			return frame.file, frame.line
		}
	}
	if len(frames) == 0 {
		return "", 0
	}
	return frames[0].file, frames[0].line
}

type frame struct {
	file string
	line int
}

// projectFrames lists the frames, innermost first.
func projectFrames(trace string) []frame {
	var frames []frame
	for text := range strings.Lines(trace) {
		if found, ok := parseFrame(strings.TrimRight(text, "\r\n")); ok {
			frames = append(frames, found)
		}
	}
	// Python prints the innermost frame last.
	if len(frames) > 0 && path.Ext(frames[0].file) == ".py" {
		slices.Reverse(frames)
	}
	return frames
}

func parseFrame(text string) (frame, bool) {
	if !mayHoldFrame(text) {
		return frame{}, false
	}
	slashed := strings.ReplaceAll(text, `\`, "/")
	if slices.ContainsFunc(foreignFrames, func(mark string) bool { return strings.Contains(slashed, mark) }) {
		return frame{}, false
	}
	for _, pattern := range framePatterns() {
		if match := pattern.FindStringSubmatch(text); match != nil {
			line, err := strconv.Atoi(match[2])
			return frame{strings.Clone(urlToPath(match[1])), line}, err == nil
		}
	}
	return frame{}, false
}

// mayHoldFrame spares most lines the patterns.
func mayHoldFrame(text string) bool {
	const maxFrameBytes = 1024
	if len(text) > maxFrameBytes {
		return false
	}
	for i := 1; i < len(text); i++ {
		if text[i-1] == ':' && text[i] >= '0' && text[i] <= '9' {
			return true
		}
	}
	return strings.Contains(text, "line ")
}

func urlToPath(file string) string {
	rest, isURL := strings.CutPrefix(file, "file://")
	if !isURL {
		return file
	}
	rest, _, _ = strings.Cut(rest, "?")
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	if len(rest) > 2 && rest[0] == '/' && rest[2] == ':' { // a Windows drive
		return rest[1:]
	}
	return rest
}

// sameFile allows either path to be relative to a folder that is not known here.
func sameFile(a, b string) bool {
	a = path.Clean("/" + strings.ReplaceAll(a, `\`, "/"))
	b = path.Clean("/" + strings.ReplaceAll(urlToPath(b), `\`, "/"))
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}
