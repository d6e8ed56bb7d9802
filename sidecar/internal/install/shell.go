package install

import (
	"strings"
	"unicode"
)

// shell is what a host hands a hook's command to.
type shell int

const (
	posix shell = iota
	gitBash
	powerShell
	cmdExe
)

// join makes a command line. It quotes only where it must, because hosts on Windows
// pick their shell by what is installed, and a plain path suits them all.
func (s shell) join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if i == 0 && (s == gitBash || s == powerShell) {
			word = strings.ReplaceAll(word, `\`, "/")
		}
		quoted[i] = s.quote(word)
	}
	line := strings.Join(quoted, " ")
	if s == powerShell && strings.HasPrefix(line, "'") {
		return "& " + line // or it is a string, and no command
	}
	return line
}

func (s shell) quote(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-:+", r) && (s != cmdExe || r != '\\')
	}
	switch {
	case word != "" && !strings.ContainsFunc(word, special):
		return word
	case s == cmdExe:
		return `"` + word + `"`
	case s == powerShell:
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(word) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// split undoes join. It expands nothing.
func (s shell) split(line string) []string {
	if s == powerShell {
		line = strings.NewReplacer("‘‘", "‘", "’’", "’").Replace(strings.TrimPrefix(line, "& "))
	}
	var words []string
	var word strings.Builder
	var quote, previous rune
	for _, r := range line + " " {
		escaped := previous == '\\' && quote == 0 && (s == posix || s == gitBash)
		switch {
		case escaped:
			word.WriteRune(r)
			r = 0
		case r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '"' || r == '\'' && s != cmdExe:
			if quote = r; s == powerShell && previous == r {
				word.WriteRune(r)
			}
		case r == ' ' && word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		case r != ' ' && (r != '\\' || s == powerShell || s == cmdExe):
			word.WriteRune(r)
		}
		previous = r
	}
	return words
}
