package runner

import (
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestARunnerThatDiesBehindAMaskedExitIsSeen(t *testing.T) {
	testkit.Need(t, "python3")
	// Without our plug-in, as in a container.
	const (
		green = "python3 -E -m unittest test_green"
		dies  = "python3 -E -m unittest test_dies"
		class = "import os, unittest\nclass T(unittest.TestCase):\n    def test_a(self): "
	)
	files := testkit.Files{"test_green.py": class + "pass\n", "test_dies.py": class + "os._exit(3)\n", "run-tests.sh": dies}
	var scenarios []scenario
	for command, incomplete := range map[string]bool{
		green + "; " + dies + " || true":                               true,
		dies + " # first\n" + green:                                    true,
		"A=1 " + dies + " 2>&1 | cat && " + green:                      true,
		green + " && (cd . && " + dies + " >log) || :":                 true,
		"for m in dies green; do python3 -E -m unittest test_$m; done": true,
		"sh -c '" + dies + "'; " + green:                               true,
		"sh run-tests.sh; " + green:                                    true,
		"no-such/rspec; " + green:                                      true,
		dies + "; [ $? = 3 ] && " + green:                              true,
		"./fetch-latest.sh; make test-clean || true; " + green:         false,
		green + " || true":                                             false,
		dies + " || " + green:                                          false,
		"rm pytest; test -d tests; ls tests; " + green + " | cat":      false,
		"python3 -E -m unittest <<END test_green\nEND\ntrue":           false,
	} {
		scenarios = append(scenarios, scenario{
			name: command, command: command, files: files, counts: [4]int{1}, source: "unittest summary", exitsZero: true, incomplete: incomplete,
		})
	}
	play(t, nil, append(scenarios, scenario{name: "set -e still stops", command: "set -e; " + dies + "; " + green, files: files, incomplete: true}))
}
