package gauge

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	word kind = iota
	symbol
	call // a symbol with its arguments
	file
	number
	literal // the start of quoted text
	errorName
	link
	image
)

type token struct {
	text string
	kind kind
	cues cue
}

// isMatter says that a token is about the task itself, as no listed word is.
func (t token) isMatter() bool {
	return t.kind != link && t.kind != image && !t.cues.has(rewarded|glue|vague|hedge|joins|asks|adds)
}

// classify reads a stretch of text without spaces. Its text is empty if that is punctuation alone.
func classify(chunk string) token {
	if strings.Contains(chunk, "://") {
		if strings.Contains(chunk, "![") || isImage(strings.TrimRight(chunk, `).,"'>`)) {
			return token{text: chunk, kind: image}
		}
		return token{text: chunk, kind: link}
	}
	core := strings.TrimLeft(chunk, "\"'`([{<*#>!,;:")
	quoting := chunk[:len(chunk)-len(core)]
	if name, arguments, called := strings.Cut(core, "("); called && isCall(name, arguments) {
		if strings.HasPrefix(arguments, ")") {
			return token{text: name, kind: symbol}
		}
		return token{text: name, kind: call}
	}
	core = strings.TrimRight(core, "\"'`)]}>*!?,;:.")
	if name := withoutPlace(core); isPath(name) {
		return token{text: name, kind: file}
	}
	found := token{text: core, kind: kindOf(core)}
	switch {
	case found.kind != word:
	case !hasLetter(core):
		found.text = ""
	case strings.Contains(quoting, "`"):
		found.kind = symbol
	case strings.ContainsAny(quoting, `"'`):
		found.kind = literal
	}
	return found
}

// isCall tells res.json() from file(s), and from a compiler's main.ts(12,3).
func isCall(name, arguments string) bool {
	return hasLetter(name) && !strings.HasPrefix(arguments, "s)") && (!isPath(name) || kindOf(arguments) != number)
}

func kindOf(core string) kind {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(core, "-+$~=<>v"))
	switch {
	case unicode.IsDigit(first):
		return number
	case !hasLetter(core):
		return word
	case isErrorName(core):
		return errorName
	case isIdentifier(core):
		return symbol
	}
	return word
}

func isErrorName(core string) bool {
	for _, ending := range [...]string{"Error", "Exception", "Warning"} {
		if len(core) > len(ending) && strings.HasSuffix(core, ending) {
			return true
		}
	}
	return false
}

// isIdentifier knows snake_case, camelCase, dotted.names, --flags and /routes.
func isIdentifier(core string) bool {
	if strings.HasPrefix(core, "--") || core[0] == '/' || strings.ContainsAny(core, "_=") || strings.Contains(core, "::") {
		return true
	}
	for i := 1; i < len(core); i++ {
		// Two letters after a dot, so that "e.g" is none.
		if isLower(core[i-1]) && isUpper(core[i]) || core[i] == '.' && i+2 < len(core) && isLower(core[i+1]|' ') && core[i+2] != '.' {
			return !isProduct(core)
		}
	}
	return false
}

func isProduct(name string) bool {
	switch strings.ToLower(name) {
	case "javascript", "typescript", "github", "gitlab", "macos", "ios", "postgresql", "mysql", "mongodb", "graphql", "iphone", "youtube",
		"node.js", "next.js", "vue.js", "react.js", "nuxt.js", "express.js", "three.js", "d3.js", "chart.js":
		return true
	}
	return false
}

// withoutPlace drops what follows a file's name: a line, a test or an anchor.
func withoutPlace(core string) string {
	const drive = len(`C:`)
	if len(core) > drive {
		if at := strings.IndexAny(core[drive:], ":#(`'"); at >= 0 {
			return core[:drive+at]
		}
	}
	return core
}

const (
	extensions = " go py js jsx mjs cjs ts tsx rs java kt scala rb php c h cc cpp hpp cs swift sh sql html css scss vue svelte" +
		" json yml yaml toml ini cfg xml md rst txt csv proto tf lua dart ex exs ipynb gradle mod "
	sourceFolders = " . src lib app pkg cmd internal test tests docs scripts packages "
)

func listed(list, item string) bool { return item != "" && strings.Contains(list, " "+item+" ") }

func isPath(name string) bool {
	if len(name) > 260 || strings.ContainsAny(name, "=,\"'()[]") {
		return false
	}
	folder, _, nested := strings.Cut(name, "/")
	if extension := path.Ext(name); len(extension) > 1 && len(extension) < len(name) && listed(extensions, extension[1:]) {
		return !isProduct(name)
	}
	return nested && listed(sourceFolders, folder) || listed(" Makefile Dockerfile .gitignore .env ", name)
}

func isImage(url string) bool {
	return listed(" .png .jpg .jpeg .gif ", strings.ToLower(path.Ext(url)))
}

func hasLetter(text string) bool { return strings.IndexFunc(text, unicode.IsLetter) >= 0 }

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
