// Package detect proposes a repository's checks from its manifests. It reads
// files and never runs a program.
package detect

import schema "loopllm/shared-schema"

// Project is the repository to look at.
type Project struct {
	Root  string   // absolute
	Files []string // every file that git does not ignore, slash-separated and relative to Root; some may be absent
	Path  string   // the PATH to look for programs on
}

// Checks returns the project's checks, in a stable order and with unique
// names, and notes on what the user should know about them.
func Checks(project Project) (checks []schema.Check, notes []string) {
	for _, file := range project.Files {
		if file == "go.mod" {
			checks = append(checks, schema.Check{Name: "go", Run: "go test ./..."})
		}
	}
	return checks, nil
}
