package syntax

import (
	"path"
	"strings"
)

// Language is a family of source files that read alike. It is "" for anything else.
type Language string

// The languages that Tokens knows.
const (
	Go     Language = "go"
	Python Language = "python"
	// JavaScript includes TypeScript and JSX.
	JavaScript Language = "javascript"
	Rust       Language = "rust"
	// CLike is Java, C#, Kotlin, C and the others with C's comments and strings.
	CLike Language = "c-like"
	Shell Language = "shell"
)

// LanguageOf tells a file's language from its name.
func LanguageOf(file string) Language {
	switch strings.ToLower(path.Ext(file)) {
	case ".go":
		return Go
	case ".py", ".pyi", ".pyw":
		return Python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return JavaScript
	case ".rs":
		return Rust
	case ".java", ".cs", ".kt", ".kts", ".scala", ".groovy", ".gradle", ".swift", ".dart", ".php",
		".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m", ".mm", ".zig":
		return CLike
	case ".sh", ".bash", ".zsh", ".bats":
		return Shell
	}
	return ""
}
