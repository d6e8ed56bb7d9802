package integrity

import (
	"fmt"
	"slices"
)

func maskedExits(in *inspection) []site {
	return in.added(hasScripts, func(s *source) []site {
		var sites []site
		for _, script := range scriptsOf(s) {
			for _, c := range commandsOf(script) {
				if at := slices.IndexFunc(c.words, forcesSuccess); at >= 0 {
					c.mask, c.careless = c.words[at]+" makes it succeed", false
				}
				if kind := purposeOf(c.words); c.mask != "" && kind != "" && isMeantToFail(script, c) {
					message := fmt.Sprintf("A failure of `%s` does not fail the run: %s.", brief(c.String()), c.mask)
					sites = append(sites, site{path: s.path, line: c.line, message: message, content: c.String() + ": " + c.mask, kind: string(kind) + c.mask})
				}
			}
		}
		return sites
	})
}

func forcesSuccess(word string) bool {
	return oneOf(word, "--exit-zero", "--issues-exit-code=0", "-Dmaven.test.failure.ignore=true", "-Dmaven.test.failure.ignore", "--fail-never")
}

func isMeantToFail(s script, c command) bool {
	if c.careless {
		return purposeOfName(s.name) != ""
	}
	return !hasWord(s.name, "clean", "cleanup", "fix", "format", "fmt", "report", "watch", "dev")
}
