package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/testreport"
)

// selectCargoTests has cargo start each test binary through a script that filters it.
func (l *launch) selectCargoTests() error {
	if l.only == nil && len(l.spec.Except) == 0 || onWindows || len(l.locator.byName()["Cargo.toml"]) == 0 || l.hasCargoRunner() {
		return nil
	}
	var variables []string
	for _, machine := range []string{"X86_64", "AARCH64"} {
		for _, system := range []string{"UNKNOWN_LINUX_GNU", "UNKNOWN_LINUX_MUSL", "APPLE_DARWIN"} {
			variables = append(variables, fmt.Sprintf("CARGO_TARGET_%s_%s_RUNNER", machine, system))
		}
	}
	if slices.ContainsFunc(variables, func(variable string) bool { return l.env.get(variable) != "" }) {
		return nil
	}
	only := cmp.Or(l.only, &Selection{})
	script, err := l.putOnPath("loopllm-cargo-filter", "cargo/filter.sh",
		"variables", strings.Join(variables, " "), "narrowed", fmt.Sprint(l.only != nil),
		"files", strings.Join(only.Files, "\n"), "tests", listTests(only.Tests), "except", listTests(l.spec.Except))
	if strings.Contains(script, " ") { // Cargo would split it.
		script = filepath.Base(script)
	}
	for _, variable := range variables {
		l.env.set(variable, script)
	}
	return err
}

func listTests(tests []testreport.Test) (lines string) {
	for _, test := range tests {
		lines += test.Suite + "\t" + test.Name + "\n"
	}
	return lines
}

// hasCargoRunner says whether the project or the user starts test binaries in a way of their own.
func (l *launch) hasCargoRunner() bool {
	folders := []string{cmp.Or(l.env.get("CARGO_HOME"), filepath.Join(l.env.get("HOME"), ".cargo"))}
	for _, folder := range foldersUpTo(l.spec.Dir, "") {
		folders = append(folders, filepath.Join(folder, ".cargo"))
	}
	for _, manifest := range l.locator.byName()["Cargo.toml"] {
		folders = append(folders, filepath.Join(l.spec.Root, filepath.Dir(manifest), ".cargo"))
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		current, _ := os.ReadFile(filepath.Join(folder, "config.toml"))
		older, _ := os.ReadFile(filepath.Join(folder, "config"))
		return strings.Contains(string(current)+string(older), "runner")
	})
}
