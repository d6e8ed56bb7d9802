package coverage_test

import (
	"strings"
	"testing"

	"loopllm/sidecar/internal/coverage"
)

func FuzzParse(f *testing.F) {
	f.Add("mode: set\nshop/a.go:3.2,5.10 2 1\n")
	f.Add("TN:\nSF:src/a.js\nDA:1,0\nDA:2,7,sum\nend_of_record\n")
	f.Add(`<coverage><sources><source>/a</source></sources><classes><class filename="a.py"><lines><line number="2" hits="1"/></lines></class></classes></coverage>`)
	f.Fuzz(func(t *testing.T, text string) {
		profile, err := coverage.Parse(strings.NewReader(text), "a.go", "a.js", "a.py")
		if err != nil {
			return
		}
		const lastLine = 50
		for _, blocks := range profile.Files {
			for line := range coverage.Ran(blocks, lastLine) {
				if line < 0 || line > lastLine {
					t.Fatalf("line %d is not in the file", line)
				}
			}
		}
	})
}
