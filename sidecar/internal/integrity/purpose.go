package integrity

import (
	"path"
	"slices"
	"strings"
)

// purpose is the kind of check that a command or a script is. It is "" for anything else.
type purpose string

const (
	tests  purpose = "test"
	lints  purpose = "lint"
	builds purpose = "build"
	gates  purpose = "verification"
)

func purposeOfName(name string) purpose {
	switch {
	case hasWord(name, "clean", "cleanup", "fix", "watch", "install", "setup", "report", "down", "stop", "update", "deps", "help"):
		return ""
	case hasWord(name, "test", "tests", "e2e", "spec", "ci", "verify", "coverage"):
		return tests
	case hasWord(name, "lint", "check", "checks", "typecheck", "vet", "clippy", "types", "tsc"):
		return lints
	case hasWord(name, "build", "compile"):
		return builds
	}
	return ""
}

func purposeOf(words []string) purpose {
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool {
		return oneOf(word, "--version", "--help", "--fix", "--write", "--list", "-list", "--collect-only", "--watch", "install", "add") || strings.HasPrefix(word, "-bench")
	}) {
		return ""
	}
	operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") || strings.Contains(word, "=") })
	switch program := strings.ToLower(strings.Trim(path.Base(words[0]), "${}")); program {
	case "loopllm":
		return gates
	case "pytest", "py.test", "unittest", "jest", "vitest", "mocha", "ava", "tap", "tox", "nox", "gotestsum", "gotest", "ctest", "rspec", "phpunit", "bats":
		return tests
	case "eslint", "tsc", "vue-tsc", "mypy", "pyright", "flake8", "pylint", "golangci-lint", "staticcheck", "shellcheck", "biome", "oxlint", "stylelint":
		return lints
	case "npx", "bunx", "uvx", "env", "time", "timeout", "sudo", "exec", "xvfb-run", "cross-env", "nyc", "c8", "python", "python3", "sh", "bash", "uv", "poetry", "pipenv", "hatch", "pdm", "coverage", "bundle":
		return purposeOfLaunched(operands)
	case "node":
		if slices.Contains(words, "--test") {
			return tests
		}
		return purposeOfLaunched(operands)
	case "go", "cargo", "dotnet", "deno", "ruff", "playwright":
		operands = slices.DeleteFunc(operands, func(word string) bool { return strings.HasPrefix(word, "+") || word == "EXPRESSION" })
		return purposeOfName(strings.Replace(strings.Join(operands[:min(1, len(operands))], ""), "nextest", "test", 1))
	case "npm", "pnpm", "yarn", "bun", "make", "just", "task", "turbo", "mvn", "mvnw", "gradle", "gradlew":
		return purposeOfTask(operands)
	default:
		if oneOf(path.Ext(program), ".sh", ".py", ".js", ".mjs") || strings.HasPrefix(words[0], "./") {
			return purposeOfName(program)
		}
	}
	return ""
}

func purposeOfLaunched(operands []string) purpose {
	for len(operands) > 0 && (oneOf(operands[0], "run", "exec") || operands[0] == "" || operands[0][0] >= '0' && operands[0][0] <= '9') {
		operands = operands[1:]
	}
	return purposeOf(operands)
}

func purposeOfTask(operands []string) purpose {
	for i, operand := range operands {
		if operand == "ci" && i == 0 {
			continue // npm ci installs.
		}
		if named := purposeOfName(operand); named != "" {
			return named
		}
	}
	return purposeOfLaunched(operands)
}
