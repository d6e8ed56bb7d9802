// Package detect proposes a repository's checks from its manifests. It reads
// files and never runs a program.
//
// Each ecosystem finds components; select.go decides which of their checks to
// keep, and scope.go which changes can affect them.
package detect

import (
	"slices"

	schema "loopllm/shared-schema"
)

// Project is the repository to look at.
type Project struct {
	Root  string   // absolute
	Files []string // every file that git does not ignore, slash-separated and relative to Root; some may be absent
	// Earlier, if set, has the content that files are to be read with, as they were before a change.
	Earlier map[string][]byte
	Path    string // the PATH to look for programs on
}

type ecosystem struct {
	name string
	find func(*repository) []component
}

func ecosystems() []ecosystem {
	return []ecosystem{
		{"go", findGo},
		{"node", findNode},
		{"python", findPython},
		{"cargo", findCargo},
		{"maven", findMaven},
		{"gradle", findGradle},
		{"dotnet", findDotnet},
		{"ruby", findRuby},
		{"php", findPHP},
		{"make", findMake}, // last, because it only fills the gaps that the others leave
	}
}

// A component is a folder that is built and tested as one: a module, a package or a solution.
type component struct {
	ecosystem string
	dir       string // "." for the root

	tests    []schema.Check // Name holds only the tool; Dir defaults to dir
	commands []schema.Check // the lint and type checks that the project declares
	hasTests bool
	compiler string // set if tests, with no test to run, still compiles the code: the program that it needs

	names    []string // what others call it in a manifest or an import
	requires []string // the names that it depends on
	uses     []string // the files and folders that it refers to
	mayUse   []string // the folders that it can import from without declaring so
	watches  []string // single files of other components that affect it
	opaque   bool     // what it depends on cannot be told
}

// Checks returns the project's checks, in a stable order and with unique
// names, and notes on what the user should know about them.
func Checks(project Project) (checks []schema.Check, notes []string) {
	repo := openRepository(project)
	repo.unknown = findUnknownSuites(repo)
	for _, ecosystem := range ecosystems() {
		for _, found := range ecosystem.find(repo) {
			found.ecosystem = ecosystem.name
			repo.components = append(repo.components, found)
		}
	}
	noteSamples(repo)
	noteUnknownSuites(repo)
	checks = selectChecks(repo)
	fillPaths(repo, checks)
	nameChecks(checks)
	for i := range checks {
		if checks[i].Dir == "." {
			checks[i].Dir = ""
		}
	}
	slices.Sort(repo.notes)
	return checks, slices.Compact(repo.notes)
}
