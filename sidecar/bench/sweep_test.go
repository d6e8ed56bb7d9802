package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/cli"
	"loopllm/sidecar/internal/rpcserver"
	"loopllm/sidecar/internal/testkit"
)

// TestMain lets this binary be loopllm, when it is called by that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "loopllm" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

func testLab(t *testing.T) *lab {
	t.Helper()
	for _, entry := range os.Environ() { // the lab replaces them
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	t.Setenv("TMPDIR", os.TempDir())
	self, err := os.Executable()
	binary := filepath.Join(t.TempDir(), "loopllm")
	if err != nil || os.Symlink(self, binary) != nil {
		t.Fatal("cannot link to this binary", err)
	}
	l, err := openLab(binary, os.Getenv("BENCH_PEER"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.close() })
	return l
}

// commandsUnder asks the shell completion, which describes commands and no other word.
func commandsUnder(t *testing.T, l *lab, path ...string) (names []string) {
	t.Helper()
	done, err := execute(command(t.Context(), l.scratch, l.binary, slices.Concat([]string{"__complete"}, path, []string{""})...))
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range regexp.MustCompile(`(?m)^([a-z][a-z-]*)\t`).FindAllStringSubmatch(done.stdout, -1) {
		below := append(slices.Clone(path), found[1])
		if names = append(names, "loopllm "+strings.Join(below, " ")); found[1] != "help" {
			names = append(names, commandsUnder(t, l, below...)...)
		}
	}
	return names
}

func TestEveryCommandToolAndRequestHasARow(t *testing.T) {
	l := testLab(t)
	offered := commandsUnder(t, l)
	var listed schema.ToolList
	if _, err := l.loopllm(t.Context(), l.scratch, &listed, "tools"); err != nil {
		t.Fatal(err)
	}
	for _, tool := range listed.Tools {
		offered = append(offered, "mcp "+strings.TrimPrefix(tool.Name, "loopllm_"))
	}
	broker := testkit.Must(connect(t.Context(), []string{l.binary, "broker", "serve", "--stdio"}, l.scratch, l.scratch))
	defer broker.close()
	var served struct{ Tools []struct{ Name string } }
	testkit.Must(broker.request("tools/list", object{}, &served))
	for _, tool := range served.Tools {
		offered = append(offered, "broker "+tool.Name)
	}
	for _, method := range slices.Concat(rpcserver.Protocol()["Requests"], rpcserver.Protocol()["Notifications"]) {
		offered = append(offered, "editor "+method.Name)
	}
	timed := map[string]bool{}
	for _, each := range sweepGroups("") {
		for _, row := range each.rows {
			timed[row.subject()] = true
		}
	}
	for subject, rowName := range measuredApart() {
		timed[subject] = len(choose(experiments(), rowName)) > 0
	}
	for subject := range exempt() {
		timed[subject] = true
	}
	for _, subject := range offered {
		if !timed[subject] {
			t.Errorf("%s has no row; add one to sweep_rows.go", subject)
		}
		delete(timed, subject)
	}
	if len(timed) > 0 {
		t.Errorf("not offered by the binary: %v", timed)
	}
}

func TestEveryRowGetsTheAnswerItWants(t *testing.T) {
	l := testLab(t)
	if _, err := l.project(t.Context(), smallProject()); err != nil {
		t.Fatal(err)
	}
	for _, each := range sweepGroups("") {
		for _, row := range each.rows {
			if _, err := row.measure(t.Context(), l, smallProject(), schedule{rounds: 2}); err != nil || row.want == "" {
				t.Errorf("%s, which wants %q: %v", row.name(), row.want, err)
			}
		}
	}
	wrong := sweepRow{do: "loopllm version", want: "another answer", beside: gitStatusFloor()}
	if _, err := wrong.measure(t.Context(), l, smallProject(), schedule{rounds: 1}); err == nil {
		t.Error("a wrong answer passed")
	}
}
