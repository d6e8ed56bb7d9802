package runner

import (
	"fmt"
	"path/filepath"
)

func prepareBun(l *launch) error {
	if l.mentions("--reporter") {
		return nil
	}
	for i, c := range l.line.callsOf("bun") {
		if c.word(1) != "test" {
			continue
		}
		report := filepath.Join(l.spec.Scratch, fmt.Sprintf("bun-%d.xml", i))
		l.line.addArguments(c, 1, "--reporter=junit "+quote("--reporter-outfile="+report))
		l.switchOffPlugins(c)
		l.expect(&reportFiles{source: "bun test", find: func() []string { return []string{report} }})
	}
	return nil
}
