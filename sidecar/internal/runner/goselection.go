package runner

import (
	"encoding/json"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// goSelectionFlags narrow a `go test` whatever its own arguments are. An overlay
// hides the tests of unselected packages, and a wrapper around the test binaries
// gives each its own -run and -skip. The command's own flags come later, and win.
func (l *launch) goSelectionFlags() (overlay, wrapper string, err error) {
	if l.only == nil && len(l.spec.Except) == 0 {
		return "", "", nil
	}
	hidden, cases := map[string]string{}, ""
	packages := l.locator.goTestFiles()
	for _, folder := range slices.Sorted(maps.Keys(packages)) {
		flags, selected := l.goFilter(folder)
		if !selected {
			if err := l.hideGoTests(folder, packages[folder], hidden); err != nil {
				return "", "", err
			}
		} else if flags != "" {
			cases += fmt.Sprintf("%s) exec \"$binary\"%s \"$@\" ;;\n", quote(filepath.Join(l.locator.resolvedRoot(), folder)), flags)
		}
	}
	if len(hidden) > 0 && !strings.Contains(l.env.get("GOFLAGS"), "-overlay") {
		content, _ := json.Marshal(map[string]any{"Replace": hidden}) // Strings always encode.
		file := filepath.Join(l.spec.Scratch, "overlay.json")
		overlay, err = "-overlay="+file, os.WriteFile(file, content, 0o600)
	}
	// For wasm and Android, go picks a wrapper of its own.
	hasWrapper := strings.Contains(l.env.get("GOFLAGS"), "-exec") || l.mentions("wasm", "android")
	if err == nil && cases != "" && !onWindows && !hasWrapper && !strings.Contains(l.spec.Scratch, `"`) {
		file := filepath.Join(l.spec.Scratch, "go-filter.sh")
		script := "binary=$1\nshift\ncase $(pwd -P) in\n" + cases + "esac\nexec \"$binary\" \"$@\"\n"
		wrapper, err = `-exec=/bin/sh "`+file+`"`, os.WriteFile(file, []byte(script), 0o600)
	}
	return overlay, wrapper, err
}

// goFilter returns the quoted flags for one package's test binary.
func (l *launch) goFilter(folder string) (flags string, selected bool) {
	suite := l.locator.importPath(folder)
	if l.only != nil && !slices.ContainsFunc(l.only.Files, func(file string) bool { return goPackageOf(file) == folder }) {
		names := testsOf(l.only.Tests, suite)
		if len(names) == 0 {
			return "", false
		}
		if !slices.Contains(names, "build") && !slices.Contains(names, "package") {
			for i, name := range names {
				names[i], _, _ = strings.Cut(name, "/")
			}
			flags = " " + quote("-test.run="+goPattern(names))
		}
	}
	// A parent fails with its subtest, and its other subtests still have to run.
	failed := testsOf(l.spec.Except, suite)
	leaves := slices.DeleteFunc(slices.Clone(failed), func(parent string) bool {
		return slices.ContainsFunc(failed, func(name string) bool { return strings.HasPrefix(name, parent+"/") })
	})
	if len(leaves) > 0 {
		flags += " " + quote("-test.skip="+goPattern(leaves))
	}
	return flags, true
}

func goPackageOf(file string) string {
	owner, _, _ := strings.Cut("./"+path.Dir(filepath.ToSlash(file))+"/", "/testdata/")
	return path.Clean(owner)
}

func goPattern(names []string) string {
	var alternatives []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		alternatives = append(alternatives, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
	}
	return strings.Join(alternatives, "|")
}

// hideGoTests adds a package's test files to an overlay. Where they are all that
// it has, their package clauses stay, since a command may name the package.
func (l *launch) hideGoTests(folder string, files []string, overlay map[string]string) error {
	code, _ := build.ImportDir(filepath.Join(l.spec.Root, folder), 0) // An error leaves GoFiles empty.
	for _, file := range files {
		var replacement string
		if len(code.GoFiles) == 0 {
			source, _ := os.ReadFile(filepath.Join(l.spec.Root, file))
			parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.PackageClauseOnly)
			if err != nil {
				continue
			}
			replacement = filepath.Join(l.spec.Scratch, fmt.Sprintf("hidden-%d.go", len(overlay)))
			if err := os.WriteFile(replacement, source[:parsed.Name.End()-parsed.FileStart], 0o600); err != nil {
				return err
			}
		}
		for _, root := range l.locator.roots {
			overlay[filepath.Join(root, file)] = replacement
		}
	}
	return nil
}
