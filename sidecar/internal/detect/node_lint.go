package detect

import (
	"path"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// lintChecks proposes the lint and type scripts that change no file and that the tests do not run already.
func (p *nodePackage) lintChecks(repo *repository) []schema.Check {
	var done []step
	if script := p.testScript(); script != "" {
		done = p.expand(script)
	}
	var checks []schema.Check
	for _, name := range []string{"lint", "typecheck", "type-check", "check-types", "check:types", "lint:types", "test:types"} {
		steps := p.expand(name)
		isNew := func(s step) bool {
			return s.isLinter() && !slices.ContainsFunc(done, func(other step) bool { return slices.Equal(s.words, other.words) })
		}
		if slices.ContainsFunc(steps, isNew) && p.onlyReads(repo, steps) {
			checks = append(checks, schema.Check{Name: name, Run: p.runScript(name), Kind: schema.KindCommand})
			done = append(done, steps...)
		}
	}
	return checks
}

func (s step) isLinter() bool {
	return s.isTypeChecker() || slices.Contains([]string{
		"eslint", "oxlint", "biome", "xo", "standard", "semistandard", "jshint", "tslint", "stylelint", "prettier", "svelte-check", "markdownlint",
	}, s.program())
}

func (s step) isTypeChecker() bool {
	return slices.Contains([]string{"tsc", "vue-tsc", "tsgo"}, s.program())
}

// onlyReads is true only of tools that it knows.
func (p *nodePackage) onlyReads(repo *repository, steps []step) bool {
	return !slices.ContainsFunc(steps, func(s step) bool {
		writes := slices.ContainsFunc(s.words, func(word string) bool {
			return word == "-w" || strings.HasPrefix(word, "--fix") || strings.HasPrefix(word, "--write") || strings.HasPrefix(word, "--apply")
		})
		return s.doesSomething() && (!s.isLinter() || writes || s.watches() || s.isTypeChecker() && p.emits(repo, s))
	})
}

func (p *nodePackage) emits(repo *repository, s step) bool {
	if s.has("--noEmit") {
		return false
	}
	name := "tsconfig.json"
	if chosen := s.values("-p", "--project"); len(chosen) > 0 {
		name = chosen[0]
	}
	var config tsconfig
	file := path.Join(p.dir, name)
	return !repo.has(file) || !repo.parse(file, unmarshalJSONC, &config) || !config.CompilerOptions.NoEmit || s.has("-b", "--build")
}
