package runner

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"loopllm/sidecar/internal/testreport"
)

// goTestFiles lists the repository's Go test files by folder.
func (l locator) goTestFiles() map[string][]string {
	byFolder := map[string][]string{}
	for name, files := range l.byName() {
		for _, file := range files {
			if strings.HasSuffix(name, "_test.go") && !strings.Contains("/"+file, "/testdata/") {
				byFolder[path.Dir(file)] = append(byFolder[path.Dir(file)], file)
			}
		}
	}
	return byFolder
}

// placeGoTests finds the file that declares each test, in the modules near the working folder.
func (l locator) placeGoTests(tests []testreport.Test) {
	modules := goFoldersNear(l.dir, l.roots[0])
	modules = slices.DeleteFunc(modules, func(folder string) bool { return !isFile(filepath.Join(folder, "go.mod")) })
	declared := map[string]map[string]string{}
	for i, test := range tests {
		if test.File != "" || len(modules) == 0 {
			continue
		}
		if declared[test.Suite] == nil {
			declared[test.Suite] = goTestFunctions(modules, test.Suite)
		}
		function, _, _ := strings.Cut(test.Name, "/")
		tests[i].File = declared[test.Suite][function]
	}
}

// goTestFunctions maps the functions in a package's test files to their files.
func goTestFunctions(modules []string, importPath string) map[string]string {
	functions := map[string]string{}
	for _, module := range modules {
		manifest, _ := os.ReadFile(filepath.Join(module, "go.mod"))
		folder, inModule := strings.CutPrefix(importPath+"/", modfile.ModulePath(manifest)+"/")
		if !inModule {
			continue
		}
		for _, file := range glob(filepath.Join(module, folder), "*_test.go") {
			source, _ := os.ReadFile(file)
			for _, declaration := range strings.Split(string(source), "\nfunc ")[1:] {
				name, _, _ := strings.Cut(declaration, "(")
				functions[name] = file
			}
		}
	}
	return functions
}
