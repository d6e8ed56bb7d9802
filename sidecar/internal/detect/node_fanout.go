package detect

import (
	"path"
	"slices"
	"strings"
)

// selectors lists the packages that a step names, by name or by folder.
func (s step) selectors() []string {
	selectors := s.values("--filter", "-F", "--workspace", "workspace", "--prefix", "-C", "--dir", "--cwd", "--scope", "--include", "--projects")
	if s.program() == "npm" {
		selectors = append(selectors, s.values("-w")...)
	}
	if s.dir != "" && s.dir != "." {
		selectors = append(selectors, s.dir)
	}
	return selectors
}

func (s step) selectsAll() bool {
	return s.has("--workspaces", "-ws", "--ws", "-r", "--recursive", "recursive", "workspaces", "run-many") || s.runs("turbo", "lerna")
}

// leavesPackage reports whether a step runs other packages' scripts.
func (s step) leavesPackage() bool {
	return slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "turbo", "lerna", "nx"}, s.program()) &&
		(s.selectsAll() || len(s.selectors()) > 0 || s.has("-w", "--workspace-root"))
}

// runsTestsOf reports whether a step of p surely runs an inner package's test script.
func (p *nodePackage) runsTestsOf(s step, inner *nodePackage) bool {
	script := inner.testScript()
	narrowed := slices.ContainsFunc(s.words, func(word string) bool {
		return containsAny(word, "!", "--since", "--affected", "--exclude", "--ignore", "--no-private")
	})
	// In "yarn mocha -r setup test", the option and the word are Mocha's.
	callsRunner := s.runs("mocha", "jest", "vitest", "ava", "tape", "tap", "node", "tsx")
	if !s.leavesPackage() || narrowed || callsRunner || !s.has(script, "--target="+script, "--targets="+script) {
		return false
	}
	selectors := s.selectors()
	if len(selectors) == 0 {
		return inner.workspace == p && s.selectsAll()
	}
	return slices.ContainsFunc(selectors, func(selector string) bool {
		byName, _ := path.Match(selector, inner.manifest.Name)
		byFolder := (inner.workspace == p || !strings.Contains(selector, "*")) && listsMember(p.dir, []string{selector}, inner.dir)
		return byName || byFolder || selector == "*" && inner.workspace == p
	})
}

// runnerProjects lists the globs with which Vitest or Jest, run in p, takes in other packages.
func (p *nodePackage) runnerProjects(repo *repository, runner string) []string {
	var globs []string
	for _, stem := range []string{runner + ".config", runner + ".workspace"} {
		for _, extension := range []string{".ts", ".mts", ".js", ".mjs", ".cjs", ".json"} {
			file := path.Join(p.dir, stem+extension)
			if !repo.listed(file) {
				continue
			}
			list := repo.text(file)
			if strings.HasSuffix(stem, ".config") {
				_, list, _ = strings.Cut(list, "projects:")
			}
			list, _, _ = strings.Cut(list, "]")
			if containsAny(list, "{", "//") {
				continue // inline projects and comments hold strings that are no folders
			}
			for _, glob := range quotedStrings(list) {
				globs = append(globs, strings.Replace(glob, "<rootDir>/", "", 1))
			}
		}
	}
	return globs
}

// innerTests lists the packages whose tests p's steps run.
func (p *nodePackage) innerTests(repo *repository, packages []*nodePackage, steps []step) []*nodePackage {
	var covered []*nodePackage
	for _, s := range steps {
		var projects []string
		if isPlainRun(s) {
			projects = p.runnerProjects(repo, s.program())
		}
		if len(projects) == 0 && !s.leavesPackage() {
			continue
		}
		for _, inner := range packages {
			if inner == p || inner.testScript() == "" {
				continue
			}
			innerSteps := inner.expand(inner.testScript())
			sameRunner := len(innerSteps) == 1 && isPlainRun(innerSteps[0]) && innerSteps[0].program() == s.program()
			if p.runsTestsOf(s, inner) || sameRunner && p.takesIn(repo, projects, inner, s.program()) {
				covered = append(covered, inner)
			}
		}
	}
	return covered
}

// takesIn reports whether the globs name a package's folder, or its configuration for the runner.
func (p *nodePackage) takesIn(repo *repository, globs []string, inner *nodePackage, runner string) bool {
	return listsMember(p.dir, globs, inner.dir) || slices.ContainsFunc(repo.under(inner.dir), func(file string) bool {
		return strings.HasPrefix(file, inner.dir+"/"+runner+".config.") && listsMember(p.dir, globs, file)
	})
}

func isPlainRun(s step) bool {
	return (s.program() == "vitest" || s.program() == "jest") && !slices.ContainsFunc(s.words[1:], func(word string) bool {
		return !slices.Contains([]string{"run", "--run", "--coverage", "--passWithNoTests"}, word)
	})
}
