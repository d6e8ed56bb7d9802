package integrity

import (
	"path"
	"slices"
	"strings"
)

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func inFolder(file string, names ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return oneOf(folder, names...) })
}

func isVendored(file string) bool {
	return inFolder(file, "vendor", "node_modules", "third_party", "site-packages", ".yarn", ".venv") || strings.HasSuffix(file, ".min.js")
}

// isTooling accepts code that builds, documents or measures the product, and so has reason to know about tests.
func isTooling(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	name := path.Base(file)
	return oneOf(top, "scripts", "script", "tools", "hack", "ci", "xtask", "build") || strings.HasPrefix(top, ".") ||
		inFolder(file, "examples", "docs", "benches", "benchmarks", "fuzz") ||
		oneOf(name, "setup.py", "noxfile.py", "build.rs", "magefile.go", "gulpfile.js", "Gruntfile.js") ||
		strings.HasPrefix(name, ".") || containsAny(name, ".config.", ".gradle", ".d.ts", ".pyi", ".stories.")
}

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
