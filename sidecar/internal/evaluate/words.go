package evaluate

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// criterionProblem wants half of a criterion's keywords in the text.
func criterionProblem(criterion, lowerText string) string {
	words := keywords(strings.ToLower(criterion))
	var absent []string
	for _, word := range words {
		if !strings.Contains(lowerText, word) {
			absent = append(absent, word)
		}
	}
	if 2*len(absent) <= len(words) {
		return ""
	}
	return fmt.Sprintf("The text does not address %.200q: it needs half of those words, and lacks %.80q.", criterion, strings.Join(absent, ", "))
}

// keywords are a text's longer words, or all of them if it has no long one.
// Where no spaces part the words, each character stands for one.
func keywords(text string) []string {
	const longWord = 4
	var long []string
	for _, r := range text {
		if isUnspaced(r) && !unicode.Is(unicode.Hiragana, r) { // which is mostly grammar
			long = append(long, string(r))
		}
	}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return isGap(r) || isUnspaced(r) }) {
		if utf8.RuneCountInString(word) >= longWord {
			long = append(long, word)
		}
	}
	if len(long) == 0 {
		return strings.FieldsFunc(text, isGap)
	}
	return long
}

func countWords(text string) (words int) {
	for field := range strings.FieldsSeq(text) {
		characters := 0
		for _, r := range field {
			if isUnspaced(r) {
				characters++
			}
		}
		words += max(1, characters)
	}
	return words
}

// isUnspaced is true of Chinese and Japanese characters, each of which counts as a word.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
