package runner

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// missingPatterns each capture a program that is not installed.
var missingPatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`sh: (?:(?:line )?\d+: )?(?:exec: )?(\S+): (?:command )?not found$`),
		regexp.MustCompile(`command not found: (\S+)$`), // zsh, Yarn 2 and later
		regexp.MustCompile(`^(?:g?make(?:\[\d+\])?|\S*env): ['‘]?([^\s'’]+)['’]?: (?:No such file or directory|Command not found)$`),
		regexp.MustCompile(`^'(\S+)' is not recognized as an internal or external command`),
		regexp.MustCompile(`Command "(jest|vitest|mocha)" not found`), // pnpm exec, Yarn 1
		regexp.MustCompile(`[Pp]ython[\d.]*(?:\.exe)?: No module named (pytest|tox|nox|coverage|django)$`),
		regexp.MustCompile("Failed to spawn: `(\\S+)`"), // uv
		regexp.MustCompile(`^(?:pyenv: |Command not found: )([^\s:]+)(?:: command not found)?$`),
		regexp.MustCompile(`rustup could not choose a version of (\S+) to run`),
		regexp.MustCompile(`^error: toolchain '(\S+)' is not installed`),
		regexp.MustCompile("^error: no such command: `(nextest)`"),
	}
})

// epilogues start the lines with which a wrapper signs off after its child failed.
var epilogues = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:npm (?:ERR!|error|notice)|g?make(?:\[\d+\])?: (?:\*\*\*|Leaving)|error Command failed|info Visit|` +
		`error: script "|help: |Caused by: |cause: |operable program|Stack backtrace:|\d+: \S+$|\d+: \S+::|at \S+$)|ELIFECYCLE|ERR_PNPM|WARN.*node_modules missing`)
})

// translatedMissing is make, a shell or env naming a program in any language, and then make reporting the code for "not found".
var translatedMissing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:g?make(?:\[\d+\])?|\S*sh|\S*env)\pZ?:(?: [^:\n]*\d[^:\n]*:)?[^\w./:\n]+([\w./+-]+)[^\w:\n]*: .*\n` +
		`g?make(?:\[\d+\])?\pZ?: \*\*\* .*\b127\n(?:g?make.*\n)*\z`)
})

// missingProgram reads the output's last words. A test's log may say "not
// found" too, so once tests have run, only a runner's name is believed.
func missingProgram(tail string, testsRan bool) string {
	runnerNames := []string{"pytest", "jest", "vitest", "mocha", "go", "cargo", "mvn", "gradle", "dotnet", "bun"}
	if program := lastMissing(tail); !testsRan || slices.Contains(runnerNames, path.Base(program)) {
		return program
	}
	return ""
}

func lastMissing(tail string) string {
	for _, line := range slices.Backward(strings.Split(tail, "\n")) {
		line = strings.TrimSpace(line)
		for _, pattern := range missingPatterns() {
			if match := pattern.FindStringSubmatch(line); match != nil {
				return match[1]
			}
		}
		if line != "" && !epilogues().MatchString(line) {
			break
		}
	}
	if strings.Contains(tail, "127\n") {
		if match := translatedMissing().FindStringSubmatch(tail); match != nil {
			return match[1]
		}
	}
	return ""
}
