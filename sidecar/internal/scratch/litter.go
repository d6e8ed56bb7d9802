package scratch

import (
	"path/filepath"
	"slices"
	"strings"
)

// isLitter recognises what a checkout is better without: caches, reports, other
// repositories, and what would bring the working tree's tests or builds along.
func isLitter(path string) bool {
	name := filepath.Base(path)
	switch name {
	case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".coverage", "htmlcov",
		".cache", ".turbo", ".nx", ".vite", ".parcel-cache", ".eslintcache", ".nyc_output", ".pnpm-store", ".gradle",
		".git", ".loopllm", ".idea", ".vscode", ".DS_Store", "conftest.py":
		return true
	case "coverage":
		return hasSibling(path, "package.json")
	case "target":
		return hasSibling(path, "pom.xml", "build.sbt")
	case "build":
		return hasSibling(path, "build.gradle", "build.gradle.kts") ||
			hasSibling(path, "setup.py", "pyproject.toml") && exists(filepath.Join(path, "lib"))
	}
	extension := filepath.Ext(name)
	if slices.Contains([]string{".js", ".cjs", ".mjs"}, extension) {
		// A compiled test has to come from the checkout's own.
		return strings.HasSuffix(name, ".test"+extension) || strings.HasSuffix(name, ".spec"+extension)
	}
	return extension == ".pyc" || extension == ".tsbuildinfo" || name != "node_modules" && exists(filepath.Join(path, ".git"))
}
