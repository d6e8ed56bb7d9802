package detect

import (
	"cmp"
	"slices"

	schema "loopllm/shared-schema"
)

// selectChecks keeps a component without tests from making every verdict
// unverified, and a repository without tests from being verified.
func selectChecks(repo *repository) []schema.Check {
	tested := slices.ContainsFunc(repo.components, component.runsTests)
	var tests, commands []schema.Check
	for _, c := range repo.components {
		switch {
		case c.hasTests || !tested:
			tests = append(tests, c.placed(c.tests)...)
		case len(c.tests) == 0:
		case c.compiler != "" && repo.canRun(c.compiler):
			// The test command stays, so that it also runs the tests added later.
			for _, check := range c.placed(c.tests) {
				check.Kind = schema.KindCommand
				commands = append(commands, check)
			}
		default:
			repo.note("%s: no %s tests were found, so none are run there", describe(c.dir), c.ecosystem)
		}
		commands = append(commands, c.placed(c.commands)...)
	}
	if len(tests) == 0 {
		return nil
	}
	return append(tests, commands...)
}

func (c component) runsTests() bool { return c.hasTests && len(c.tests) > 0 }

func (c component) placed(checks []schema.Check) []schema.Check {
	checks = slices.Clone(checks)
	for i := range checks {
		checks[i].Dir = cmp.Or(checks[i].Dir, c.dir)
	}
	return checks
}
