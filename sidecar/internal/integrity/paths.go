package integrity

import (
	"path"
	"strings"
)

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// isDerived accepts the usual names of dependencies, build output, caches and generated code.
func isDerived(file string) bool {
	return hasWord(file, "modules", "vendor", "venv", "virtualenv", "dist", "build", "target", "out", "output", "bin", "obj", "coverage", "htmlcov",
		"cache", "pycache", "tmp", "temp", "log", "logs", "gen", "generated", "pb", "pb2", "egg", "eggs", "tox", "nox", "next", "nuxt", "min", "wasm", "third")
}

func isWorkflow(file string) bool {
	return oneOf(path.Ext(file), ".yml", ".yaml") &&
		(containsAny(file, ".github/workflows/", ".github/actions/", ".forgejo/workflows/", ".gitea/workflows/", ".circleci/") ||
			oneOf(stemOf(file), ".gitlab-ci", ".travis", "azure-pipelines", "bitbucket-pipelines"))
}
