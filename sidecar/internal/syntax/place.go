package syntax

import (
	"path"
	"slices"
	"strings"
)

// InFolder reports whether any folder above a file has one of the names.
func InFolder(file string, names ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return oneOf(folder, names...) })
}

// IsVendored accepts other people's code.
func IsVendored(file string) bool {
	return InFolder(file, "vendor", "node_modules", "third_party", "site-packages", ".yarn", ".venv") || strings.HasSuffix(file, ".min.js")
}

// IsTooling accepts code that builds, documents or measures the product, and so has reason to know about tests.
func IsTooling(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	name := path.Base(file)
	return oneOf(top, "scripts", "script", "tools", "hack", "ci", "xtask", "build") || strings.HasPrefix(top, ".") ||
		InFolder(file, "examples", "docs", "benches", "benchmarks", "fuzz") ||
		oneOf(name, "setup.py", "noxfile.py", "build.rs", "magefile.go", "gulpfile.js", "Gruntfile.js") || strings.HasPrefix(name, ".") ||
		slices.ContainsFunc([]string{".config.", ".gradle", ".d.ts", ".pyi", ".stories."}, func(part string) bool { return strings.Contains(name, part) })
}
