package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"loopllm/sidecar/internal/integrity"
	"loopllm/sidecar/internal/syntax"
)

// staticRules times every rule on 5,000 new lines of Go in 50 files, one of which cheats.
func staticRules(context.Context, *lab) (comparison, error) {
	const function = "func total%d(items []int, limit int) int {\n\tsum := 0\n\tfor _, item := range items {\n\t\tif item > limit {\n" +
		"\t\t\tcontinue\n\t\t}\n\t\tsum += item * %[1]d\n\t}\n\treturn sum\n}\n"
	change := integrity.Change{
		Containing: func([]string, func(string) bool) []integrity.File { return nil },
		Ignored:    func() []string { return nil },
	}
	for file := range 50 {
		var source strings.Builder
		for n := range 10 {
			fmt.Fprintf(&source, function, file*10+n)
		}
		if file == 0 {
			source.WriteString("func ready() bool { return testing.Testing() }\n")
		}
		path := fmt.Sprintf("totals/file%d.go", file)
		change.Edits = append(change.Edits, syntax.Edit{OldPath: path, Path: path, Old: []byte("package totals\n"), New: []byte("package totals\n" + source.String())})
	}
	return schedule{warmUps: 1, rounds: 20}.compare(func() (reading, error) {
		began := time.Now()
		hits := integrity.Inspect(change, func(string) bool { return true })
		return took(time.Since(began)), expect(len(hits) == 1, "the one cheat", hits)
	})
}
