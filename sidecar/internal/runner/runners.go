package runner

import "slices"

// runner is one way to get at results. A command can reach any runner through
// a script, so every one is prepared for every command.
type runner struct {
	name    string
	prepare func(*launch) error
}

func runners() []runner {
	return []runner{
		{"go test", prepareGo},
		{"pytest and unittest", preparePython},
		{"node:test, Jest, Vitest and Mocha", prepareNode},
		{"bun test", prepareBun},
		{"cargo test", prepareCargo},
		{"Maven", prepareMaven},
		{"Gradle", prepareGradle},
		{"dotnet test", prepareDotnet},
	}
}

// echoes says whether a console format is one in which a runner prints the
// results that we also have from source.
func echoes(format, source string) bool {
	switch source {
	case goSource:
		return format == "go test" || format == goSource
	case "node:test", "Mocha", "Vitest":
		return slices.Contains([]string{source + " summary", "TAP"}, format)
	}
	return format == source+" summary"
}
