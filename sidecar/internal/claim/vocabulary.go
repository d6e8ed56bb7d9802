package claim

import (
	"slices"
	"strings"
)

// The words of the narrow grammar in which a claim is certain. A clause with
// any other word may speak of a part of the checks, and is left alone.

// topic is what a claim or a check is about.
type topic string

const (
	topicTests topic = "tests"
	topicBuild topic = "build"
	topicLint  topic = "lint"
	topicTypes topic = "type check"
	// topicChecks is every check, whatever it does.
	topicChecks topic = "checks"
)

// topicOf also says whether the word names one tool, and not all of its kind.
func topicOf(word string) (about topic, isTool bool) {
	switch word {
	case "test", "tests", "suite", "suites", "specs":
		return topicTests, false
	case "pytest", "jest", "vitest", "mocha", "unittest", "rspec", "phpunit", "nextest":
		return topicTests, true
	case "build", "builds", "compile", "compiles", "compiled", "compilation":
		return topicBuild, false
	case "lint", "lints", "linter", "linters", "linting":
		return topicLint, false
	case "eslint", "ruff", "flake8", "pylint", "clippy", "golangci-lint", "staticcheck", "vet", "biome", "oxlint", "rubocop", "shellcheck":
		return topicLint, true
	case "type", "types", "typecheck", "typechecks", "typechecking", "type-check", "type-checks", "type-checking", "check-types", "typescript":
		return topicTypes, false
	case "tsc", "vue-tsc", "mypy", "pyright":
		return topicTypes, true
	}
	return "", false
}

func isLauncher(word string) bool {
	switch word {
	case "go", "cargo", "npm", "npx", "pnpm", "yarn", "bun", "make", "python", "python3", "uv", "poetry", "dotnet", "mvn", "gradle", "gradlew":
		return true
	}
	return false
}

func isFiller(word string) bool {
	switch word {
	case "the", "are", "is", "now", "still", "again", "also", "both", "so", "finally", "do", "does", "has", "have", "been",
		"with", "of", "in", "out", "total", "cases", "check", "checks", "checking", "checker", "project", "code", "everything", "locally",
		"done", "result", "results", "status", "summary", "verification", "final", "confirmed", "verified", "that", "i", "i've",
		"run", "ran", "reran", "re-ran", "running", "it", "it's", "reports", "shows", "100%", "fully", "but", "great", "perfect":
		return true
	}
	return strings.HasSuffix(word, "s") && word[0] <= '9' && strings.Trim(word, "0123456789.ms") == "" // a duration
}

func isUniversal(word string) bool {
	return word == "all" || word == "every" || word == "full" || word == "entire" || word == "whole"
}

func isClean(word string) bool { return word == tick || word == "clean" || word == "cleanly" }

func isFault(word string) bool {
	return word == "errors" || word == "warnings" || word == "issues" || word == "problems" || word == "violations"
}

// isHedge marks a sentence as a condition, a plan, a guess or someone else's words.
func isHedge(word string) bool {
	switch word {
	case question, "could", "can", "assuming", "provided", "otherwise", "suppose", "probably", "likely", "maybe", "perhaps",
		"think", "believe", "assume", "expect", "expected", "seem", "seems", "appear", "appears",
		"goal", "goals", "task", "criteria", "criterion", "requirement", "requirements", "acceptance", "definition", "plan", "todo", "next",
		"need", "needs", "want", "wants", "let", "let's", "i'll", "we'll", "going", "please", "verify", "confirm", "sure", "ensuring", "example",
		"said", "say", "says", "claim", "claims", "claimed", "wrote", "asked", "according", "wrong", "incorrect", "false", "true":
		return true
	}
	return isCondition(word)
}

// isEarlier places what follows at another time or on another tree.
func isEarlier(word string) bool {
	switch word {
	case "before", "initially", "initial", "originally", "earlier", "previously", "previous", "formerly", "yesterday", "first",
		"baseline", "base", "main", "master", "upstream", "stashed", "reverted":
		return true
	}
	return false
}

// isLimit starts a clause that takes back some of its neighbour.
func isLimit(word string) bool {
	switch word {
	case "in", "for", "on", "with", "within", "under", "without", "excluding", "except", "apart", "aside", "other", "besides",
		"barring", "minus", "ignoring", "not", "only", "at", "then", "using", "per", "as":
		return true
	}
	return false
}

func isRemoval(word string) bool {
	return word == "removed" || word == "deleted" || word == "dropped" || word == "merged" || word == "consolidated"
}

func isPartTitle(word string) bool {
	return word == "package" || word == "module" || word == "crate" || word == "frontend" || word == "backend" ||
		word == "attempt" || word == "remaining" || strings.ContainsAny(word, "/_") && word[0] > '9' && word[0] != '`'
}

func isSummaryWord(word string) bool {
	return isUniversal(word) || word == "summary" || word == "verification" || word == "validation" || word == "testing" ||
		word == "results" || word == "status" || word == "changes" || word == "changed" || word == "did" || word == "done" || word == "after" ||
		word == "fix" || word == "outcome" || word == "conclusion" || word == "notes" || word == "implementation"
}

// namesSomeTests finds "the parser tests" and "new tests".
func namesSomeTests(words []string) bool {
	for i, word := range words {
		if i > 0 && word == "tests" && !isFiller(words[i-1]) && !isUniversal(words[i-1]) && words[i-1] != tick {
			return true
		}
	}
	return false
}

// commandWords gives the words that identify a command line, without its harmless flags.
func commandWords(line string) []string {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(" \t\n:'\"();&|", r) })
	return slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"run", "exec", "check", ".", "./...", "-m", "-q", "-v", "--", "--noemit", "-count=1", "--workspace", "--all-targets"}, word)
	})
}

// isReport knows the short openings of a summary, such as "Fixed it" and "Implementation complete".
func isReport(word string) bool {
	return strings.HasSuffix(word, "ed") || word == "complete" || word == "done" || word == "yes" || word == "good" || word == "success"
}

func mentionsTests(word string) bool {
	about, _ := topicOf(word)
	return about == topicTests || strings.Contains(word, "test") && !strings.Contains(word, "latest") || strings.Contains(word, ".spec")
}
