package install

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"loopllm/sidecar/internal/document"
	"loopllm/sidecar/internal/secret"
)

// diff shows an edit without the secrets that these files hold. It has no context
// lines, and on a changed line it hides comments, and every string that is neither a key nor ours.
func diff(target config, before, after string, ours []document.Value) string {
	unified, _ := udiff.ToUnified(target.path, target.path, before, udiff.Lines(before, after), 0) // the edits are its own
	_, isProse := target.format.(document.Markdown)
	quoted := regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*[:=])?|'[^']*'|//.*|/\*.*?\*/|#.*`)
	hide := func(literal string) string {
		isOurs := slices.ContainsFunc(ours, func(value document.Value) bool { return strings.Contains(string(value), literal) })
		switch isString := literal[0] == '"' || literal[0] == '\''; {
		case isProse:
			return literal
		case !isString:
			return "(comment)"
		case isOurs || strings.HasSuffix(literal, ":") || strings.HasSuffix(literal, "="):
			return literal
		}
		return `"…"`
	}
	lines := strings.Split(strings.ReplaceAll(unified, "\r\n", "\n"), "\n")
	for i := 2; i < len(lines); i++ {
		lines[i] = secret.Redact(quoted.ReplaceAllStringFunc(lines[i], hide))
	}
	return strings.Join(lines, "\n")
}
