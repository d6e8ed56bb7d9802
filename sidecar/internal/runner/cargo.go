package runner

import "slices"

// prepareCargo needs no reporter: cargo's console output names every test, and
// its JSON format needs a nightly toolchain.
func prepareCargo(l *launch) error {
	for _, c := range l.line.callsOf("cargo") {
		if slices.Contains(c.words, "test") && c.word(1) != "xtask" && c.word(1) != "make" || c.word(1) == "nextest" {
			l.switchOffPlugins(c)
		}
	}
	return l.selectCargoTests()
}
