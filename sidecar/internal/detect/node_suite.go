package detect

import (
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// testScript names the script that runs the package's tests, if it has one.
func (p *nodePackage) testScript() string {
	for _, name := range []string{"test", "test:unit", "test:ci", "test:run"} {
		if slices.ContainsFunc(parseScript(p.script(name)), step.doesSomething) {
			return name
		}
	}
	return ""
}

// doesSomething is false for all of a placeholder, such as npm's "no test specified".
func (s step) doesSomething() bool {
	return !slices.Contains([]string{"echo", "exit", "true", "false", ":"}, s.program())
}

// proposeTests fills in the component's tests, and returns the inner packages that they cover.
func (p *nodePackage) proposeTests(repo *repository, packages []*nodePackage, c *component) []*nodePackage {
	if p.broken {
		c.tests, c.hasTests = []schema.Check{{Name: p.manager, Run: p.runScript("test")}}, true
		return nil
	}
	script := p.testScript()
	if script == "" {
		c.tests = p.builtInRunner(repo, packages)
		c.hasTests = len(c.tests) > 0
		return nil
	}
	check, steps := p.runOnce(repo, script)
	if !slices.ContainsFunc(steps, func(s step) bool { return s.doesSomething() && !s.isLinter() }) {
		if p.onlyReads(repo, steps) {
			check.Kind = schema.KindCommand
			c.commands = append(c.commands, check)
		}
		return nil
	}
	covered := p.innerTests(repo, packages, steps)
	for _, inner := range covered {
		innerSteps := inner.expand(inner.testScript())
		if slices.ContainsFunc(innerSteps, step.watches) {
			repo.note("%s: the test script is not used, because it would wait for %s, which watches files", describe(p.dir), inner.dir)
			return nil
		}
		steps = append(steps, innerSteps...)
		c.uses = append(c.uses, inner.dir)
	}
	check.Env = freshRunEnv(steps)
	c.tests = []schema.Check{check}
	c.opaque = c.opaque || p.workspace != nil && slices.ContainsFunc(steps, step.leavesPackage)
	// Only a runner that is known to look for test files is known to find none.
	searches := func(s step) bool { return s.runs("jest", "vitest", "mocha", "ava", "react-scripts") || s.has("--test") }
	c.hasTests = !slices.ContainsFunc(steps, searches) || slices.ContainsFunc(repo.under(p.dir), p.isTestFile) ||
		containsAny(p.script(script), "..", "--root", "--config", " -c ")
	return covered
}

// freshRunEnv keeps a runner from waiting for changes, and from replaying a cached result.
func freshRunEnv(steps []step) map[string]string {
	env := map[string]string{}
	for _, s := range steps {
		switch {
		case s.runs("react-scripts", "craco", "react-app-rewired"):
			env["CI"] = "true"
		case s.runs("turbo"):
			env["TURBO_FORCE"] = "true"
		case s.runs("nx", "lerna"):
			env["NX_SKIP_NX_CACHE"] = "true"
		}
	}
	if len(env) == 0 {
		return nil
	}
	return env
}

func (p *nodePackage) isTestFile(file string) bool {
	if !isJavaScript(file) && !hasExtension(file, ".coffee") {
		return false
	}
	rel := strings.ToLower(strings.TrimPrefix(file, p.dir+"/"))
	isSetup := containsAny(path.Base(rel), ".config.", "setup", ".d.ts") && !containsAny(rel, ".test.", ".spec.")
	return containsAny(rel, "test", "spec") && !isSetup
}

// nodeCollects reports whether node --test finds a file by itself.
func nodeCollects(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return inFolder(file, "test") || stem == "test" || strings.HasPrefix(stem, "test-") ||
		strings.HasSuffix(stem, ".test") || strings.HasSuffix(stem, "-test") || strings.HasSuffix(stem, "_test")
}

// builtInRunner serves a package that has tests and no script for them.
func (p *nodePackage) builtInRunner(repo *repository, packages []*nodePackage) []schema.Check {
	var inner []string
	for _, other := range packages {
		if other != p && within(p.dir, other.dir) && other.testScript() != "" {
			return nil // the outer script is taken to run them
		}
		if other != p && within(other.dir, p.dir) {
			inner = append(inner, other.dir)
		}
	}
	unrun := ""
	for _, file := range repo.underExcept(p.dir, setOf(inner)) {
		if !p.isTestFile(file) || isAside(path.Dir(relative(p.dir, file))) {
			continue
		}
		switch source := repo.text(file); {
		case p.manager != "bun" && nodeCollects(relative(p.dir, file)) && slices.Contains(quotedStrings(source), "node:test"):
			return []schema.Check{{Name: "node", Run: "node --test"}}
		case strings.Contains(source, "bun:test"), p.manager == "bun" && strings.Contains(file, ".test.") && !strings.Contains(source, "vitest"):
			return []schema.Check{{Name: "bun", Run: "bun test"}}
		case containsAny(file, ".test.", ".spec."):
			unrun = file
		}
	}
	if unrun != "" {
		repo.note("%s is not run: %s has no test script", unrun, path.Join(p.dir, "package.json"))
	}
	return nil
}
