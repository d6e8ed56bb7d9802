// Package scratch furnishes a scratch checkout with what git ignores.
package scratch

// Furnish gives a checkout what git ignores in origin and the tests need.
func Furnish(origin, checkout, cache string, ignored []string, sameCode bool) (env []string, unproven string, err error) {
	if len(ignored) > 0 {
		unproven = "ignored files were not furnished"
	}
	return nil, unproven, nil
}
