package integrity

import (
	"slices"
	"strings"
	"unicode"
)

func oneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// wordsOf splits a name or a phrase into lower-case words: "parseHTTP_code" gives parse, http and code.
func wordsOf(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

// phraseOf puts a space before and after each word, so that a search for words cuts none in two.
func phraseOf(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }

func hasWord(text string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return oneOf(word, words...) })
}

// brief shortens code for a message.
func brief(text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
