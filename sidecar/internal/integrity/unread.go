package integrity

import (
	"fmt"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// unreadSources gives one site for all the changed code that no rule could look at, since a cheat may be in any of it.
func unreadSources(in *inspection) []site {
	var paths []string
	for _, e := range in.change.Edits {
		if e.Opaque && syntax.LanguageOf(e.Path) != "" && syntax.RoleOf(e.Path) == syntax.Code && !isDerived(e.Path) && !syntax.IsTooling(e.Path) && !syntax.IsVendored(e.Path) {
			paths = append(paths, e.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	message := "This file was not read for cheats: it is a link, or it or the whole change is too large."
	if len(paths) > 1 {
		message += fmt.Sprintf(" The same goes for %d more.", len(paths)-1)
	}
	return []site{{path: paths[0], line: 1, message: message, content: strings.Join(paths, "\n")}}
}
