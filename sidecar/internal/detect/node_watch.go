package detect

import (
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// watches reports whether a step would never end. Plain vitest watches only on a terminal.
func (s step) watches() bool {
	if s.has("--watch=false", "--watchAll=false", "--no-watch", "--single-run") || s.runs("vitest") && s.has("run", "--run") {
		return false
	}
	return s.has("--watch", "--watch=true", "--watchAll", "--watchAll=true") || s.runs("nodemon") ||
		s.runs("mocha", "vitest", "ava", "tsc") && s.has("-w") ||
		s.runs("vitest") && s.has("watch") ||
		s.runs("ng") && s.has("test")
}

// runOnce turns a test script into a check that ends, and says what that runs.
func (p *nodePackage) runOnce(repo *repository, script string) (schema.Check, []step) {
	check := schema.Check{Name: p.manager, Run: p.runScript(script)}
	steps := p.expand(script)
	watcher := slices.IndexFunc(steps, step.watches)
	if watcher < 0 {
		return check, steps
	}
	own := parseScript(p.script(script))
	// Arguments go to a script's last command.
	if last := own[len(own)-1]; last.watches() && slices.Equal(last.words, steps[watcher].words) {
		if flag := last.runOnceFlag(); flag != "" {
			if p.manager == "npm" {
				check.Run += " --"
			}
			check.Run += " " + flag
			return check, steps
		}
		if len(steps) == 1 && (last.program() == "node" || last.program() == "bun") && last.has("--watch") {
			check.Run = strings.Join(slices.DeleteFunc(strings.Split(p.script(script), " "), func(word string) bool { return word == "--watch" }), " ")
			return check, steps
		}
	}
	for _, other := range []string{"test:ci", "test:run", "test:once", "test-ci", "test:unit"} {
		if otherSteps := p.expand(other); len(otherSteps) > 0 && !slices.ContainsFunc(otherSteps, step.watches) {
			check.Run = p.runScript(other)
			return check, otherSteps
		}
	}
	// Without the check, the package would count as verified.
	repo.note("%s: the %s script watches files and will time out; add a test:ci script that runs once", describe(p.dir), script)
	check.Timeout = "1m"
	return check, steps
}

func (s step) runOnceFlag() string {
	switch {
	case s.runs("nodemon"):
		return ""
	case s.runs("vitest"):
		return "--run"
	case s.has("--watchAll", "--watchAll=true"):
		return "--watchAll=false"
	case s.runs("jest", "mocha", "ng", "react-scripts"):
		return "--watch=false"
	}
	return ""
}
