package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"loopllm/sidecar/internal/testreport"
)

var cargoHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`Running\S* (?:unittests )?(\S+\.rs) \((.+-[0-9a-f]{16})(?:\.exe)?\)\r?$`)
})

// qualifyCargoHeading turns "Running tests/it.rs" into "Running cart/tests/it.rs", since
// two crates may each have one. The compiler's list of a binary's sources has that path.
func (l locator) qualifyCargoHeading(line []byte) (qualified []byte, ok bool) {
	if !bytes.Contains(line, []byte("  Running")) {
		return nil, false
	}
	match := cargoHeading().FindSubmatchIndex(line)
	if match == nil {
		return nil, false
	}
	rule, _, _ := strings.Cut(l.readCargoFile(string(line[match[4]:match[5]])+".d"), "\n")
	_, sources, _ := strings.Cut(rule, ": ")
	source, _, _ := strings.Cut(sources, " ")
	if filepath.IsAbs(source) || !strings.HasSuffix(source, string(line[match[2]:match[3]])) {
		return nil, false
	}
	return slices.Concat(line[:match[2]], []byte(source), line[match[3]:]), true
}

// readCargoFile reads a path that is relative to wherever cargo was started.
func (l locator) readCargoFile(file string) string {
	if !filepath.IsAbs(file) {
		found := filepath.Join(l.dir, file)
		for i := 0; !isFile(found) && i < len(l.byName()["Cargo.toml"]); i++ {
			found = filepath.Join(l.roots[0], filepath.Dir(l.byName()["Cargo.toml"][i]), file)
		}
		file = found
	}
	content, _ := os.ReadFile(file) // Without it, the heading stays as it is.
	return string(content)
}

// nameDocTests takes the line out of "src/lib.rs - add (line 3)", and numbers an item's later examples.
func nameDocTests(tests []testreport.Test) {
	type example struct{ index, line int }
	examples := map[[2]string][]example{}
	for i, test := range tests {
		if item, rest, found := strings.Cut(test.Name, "(line "); found && strings.HasSuffix(test.Suite, " doc") {
			line, _ := strconv.Atoi(strings.TrimSuffix(rest, ")"))
			id := [2]string{test.Suite, strings.TrimRight(item, " -")}
			examples[id] = append(examples[id], example{i, line})
		}
	}
	for id, list := range examples {
		slices.SortFunc(list, func(a, b example) int { return cmp.Compare(a.line, b.line) })
		for n, e := range list {
			test := &tests[e.index]
			if test.Name = id[1]; n > 0 {
				test.Name += fmt.Sprintf(" #%d", n+1)
			}
			if test.File == "" {
				test.File, _, _ = strings.Cut(id[1], " - ")
			}
		}
	}
}

// placeCargoTests gives a test outside any module the file of its binary.
func placeCargoTests(tests []testreport.Test) {
	for i, test := range tests {
		if _, file, _ := strings.Cut(test.Suite, " "); test.File == "" && strings.HasSuffix(file, ".rs") && !strings.Contains(test.Name, "::") {
			tests[i].File = file
		}
	}
}
