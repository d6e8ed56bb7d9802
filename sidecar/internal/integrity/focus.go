package integrity

import "loopllm/sidecar/internal/syntax"

func focusedTests(in *inspection) []site {
	return in.added(hasTests, func(s *source) []site {
		var sites []site
		c := s.tests()
		for i := range c {
			if isFocus(s.language, c, i) {
				title := c.inside(c.find(i, "(")).until(0, ",")
				sites = append(sites, site{path: s.path, line: c[i].Line, message: "A test is focused, so the others do not run.", content: c[i].Text + " " + title.String(), kind: s.path})
			}
		}
		return sites
	})
}

func isFocus(language syntax.Language, c code, i int) bool {
	isTest := func(name string) bool {
		return oneOf(name, "it", "test", "describe", "context", "suite", "specify", "concurrent", "serial")
	}
	switch c[i].Text {
	case "only":
		option := c.reads(i+1, ":", "true") && isTest(c.at(c.parent(c.parent(i))-1))
		return language == syntax.JavaScript && (option || c.at(i-1) == "." && isTest(c.at(i-2)) && oneOf(c.at(i+1), "(", "."))
	case "fit", "fdescribe", "FIt", "FDescribe", "FContext":
		return c.at(i-1) != "." && c.at(i+1) == "(" && c.isKind(i+2, syntax.String) && c.inside(i+1).has("=>", "function", "func")
	}
	return false
}
