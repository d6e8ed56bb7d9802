package runner

import (
	"strings"

	"loopllm/sidecar/internal/testreport"
)

// rootPlaceholder stands for the repository in a test's name, as when a test is made for each data file.
const rootPlaceholder = "<root>"

// identify makes ids the same wherever the tree lies, and finds the files of the tests that name none.
func (l locator) identify(report *testreport.Report, origin string) {
	roots := l.roots
	if origin != "" {
		roots = append([]string{origin, resolve(origin)}, roots...)
	}
	for _, tests := range [][]testreport.Test{report.Tests, report.Errors} {
		for i := range tests {
			for _, root := range roots {
				tests[i].Name = replacePath(tests[i].Name, root, rootPlaceholder)
			}
		}
	}
	nameDocTests(report.Tests)
	placeCargoTests(report.Tests)
	l.placeGoTests(report.Tests)
}

// replacePath replaces a folder's path, but not the likeness of it in another path.
func replacePath(text, folder, replacement string) string {
	var result strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		if !found {
			return result.String() + text
		}
		result.WriteString(before)
		// A flag such as -I may stand right before it.
		word := before[strings.LastIndexAny(before, " \t\n=:;,\"'([")+1:]
		inPath := strings.Trim(word, "/") != "" && strings.Contains(word, "/") && !strings.HasSuffix(word, "/")
		if inPath || after != "" && !strings.ContainsAny(after[:1], "/\\ \t\r\n:;,\"')]") {
			result.WriteString(folder)
		} else {
			result.WriteString(replacement)
		}
		text = after
	}
}
