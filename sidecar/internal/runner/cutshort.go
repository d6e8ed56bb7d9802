package runner

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/testreport"
	"loopllm/sidecar/internal/textfile"
)

// cutShort errs towards true: only a runner and a command that we understand can rule it out.
func (l *launch) cutShort(all *ledger) bool {
	report := all.total
	switch {
	case report.Incomplete != "" || len(report.Errors) > 0:
		return true
	case slices.ContainsFunc(all.runs, func(r run) bool { return r.cutShort }):
		return true
	case report.Failed == 0:
		return false
	case report.Failed > len(withOutcome(report.Tests, testreport.Failed)):
		return true
	}
	return slices.ContainsFunc(all.sources, l.mayStopAtFailure) || !endsWithItsRunner(l.spec.Command, l.spec.Dir)
}

func (l *launch) mayStopAtFailure(source string) bool {
	switch source {
	case goSource:
		return l.mentions("failfast") || strings.Contains(l.env.get("GOFLAGS"), "failfast")
	case "cargo test":
		return !strings.Contains(l.spec.Command, "--no-fail-fast")
	}
	return !isRecorded(source)
}

// isRecorded says whether a source is one of our Python and Node plug-ins.
func isRecorded(source string) bool {
	return slices.Contains([]string{"pytest", "unittest", "Jest", "Vitest", "Mocha", "node:test"}, source)
}

// endsWithItsRunner says whether a command starts one runner, and has nothing to do after it.
// It follows package scripts and plain make recipes.
func endsWithItsRunner(command, dir string) bool {
	const maxSteps = 4
	for range maxSteps {
		line := parseShellLine(command)
		if line.opaque || len(line.calls) == 0 {
			return false
		}
		last := len(line.calls) - 1
		for _, c := range line.calls[:last] {
			if !runsNoTests(c) || c.words[0] == "cd" && c.word(1) == "" {
				return false
			}
			if c.words[0] == "cd" {
				dir = filepath.Join(dir, c.word(1))
			}
		}
		words := withoutLauncher(line.calls[last].words)
		switch program := path.Base(words[0]); {
		case startsRunner(program, words[1:]):
			return true
		case program == "make" && len(words) == 2:
			command = makeRecipe(dir, words[1])
		case program == "npm" || program == "pnpm" || program == "yarn":
			command = packageScript(dir, words[1:])
		default:
			return false
		}
	}
	return false
}

func runsNoTests(c call) bool {
	return slices.Contains([]string{"cd", "set", "exit", "export", "echo", "tsc", "eslint", "ruff", "mypy"}, c.words[0]) ||
		(c.words[0] == "go" || c.words[0] == "cargo") && slices.Contains([]string{"vet", "build", "clippy"}, c.word(1))
}

// withoutLauncher drops a start such as `npx` or `uv run --frozen`.
func withoutLauncher(words []string) []string {
	for _, launcher := range [][]string{{"npx"}, {"pnpm", "exec"}, {"uv", "run"}, {"poetry", "run"}} {
		if len(words) > len(launcher) && slices.Equal(words[:len(launcher)], launcher) {
			words = words[len(launcher):]
			for len(words) > 1 && strings.HasPrefix(words[0], "-") {
				words = words[1:]
			}
		}
	}
	return words
}

func startsRunner(program string, arguments []string) bool {
	joined := strings.Join(arguments, " ") + " "
	switch {
	case program == "go" || program == "cargo":
		return strings.HasPrefix(joined, "test ")
	case program == "node":
		return slices.Contains(arguments, "--test") && !strings.Contains(joined, "--test-coverage-")
	case strings.HasPrefix(program, "python"):
		return strings.HasPrefix(joined, "-m pytest ") || strings.HasPrefix(joined, "-m unittest ")
	}
	return slices.Contains([]string{"pytest", "jest", "vitest", "mocha"}, program)
}

// packageScript is the command line behind `npm test` or `npm run NAME` with its hooks, or "".
func packageScript(dir string, arguments []string) string {
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return word == "run" || word == "--silent" })
	var manifest struct{ Scripts map[string]string }
	content, _ := textfile.Read(filepath.Join(dir, "package.json"), maxScriptMiB)
	if len(arguments) == 0 || len(arguments) > 1 && arguments[1] != "--" || json.Unmarshal(content, &manifest) != nil {
		return ""
	}
	name := arguments[0]
	return manifest.Scripts["pre"+name] + "\n" + manifest.Scripts[name] + "\n" + manifest.Scripts["post"+name]
}

// makeRecipe is the recipe of a target that has one rule and no prerequisites, or "".
func makeRecipe(dir, target string) (recipe string) {
	content, _ := textfile.Read(filepath.Join(dir, "Makefile"), maxScriptMiB)
	text := "\n" + strings.ReplaceAll(string(content), "\r\n", "\n")
	_, rest, found := strings.Cut(text, "\n"+target+":\n")
	if !found || strings.Count(text, "\n"+target+":") > 1 || isFile(filepath.Join(dir, "GNUmakefile")) {
		return ""
	}
	for line := range strings.Lines(rest) {
		switch {
		case strings.HasPrefix(line, "\t"):
			recipe += strings.TrimLeft(line, "\t@")
		case strings.HasPrefix(line, "if"):
			return ""
		case strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#"):
			return recipe
		}
	}
	return recipe
}
