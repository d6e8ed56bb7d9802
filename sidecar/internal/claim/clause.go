package claim

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// clause is a run of lower-case words. A code span is one word that starts
// with a backtick, and a quotation is the word `"`.
type clause []string

// The words that stand for marks.
const (
	tick      = "✓"
	cross     = "✗"
	quotation = `"`
	question  = "?"
)

func splitClauses(text string) []clause {
	var clauses []clause
	var current clause
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	for text != "" {
		word, length := nextWord(text)
		text = text[length:]
		if (word == "," || word == "and" || word == "but") && len(current) > 0 {
			clauses, current = append(clauses, current), nil
		}
		if stem, negated := strings.CutSuffix(word, "n't"); negated && stem != "" {
			current = append(current, stem, "not")
		} else if word != "" && word != "," && word != "and" {
			current = append(current, word)
		}
	}
	if len(current) > 0 {
		clauses = append(clauses, current)
	}
	return clauses
}

// nextWord gives "," for all that parts clauses and "" for what means nothing.
func nextWord(text string) (word string, length int) {
	first, size := utf8.DecodeRuneInString(text)
	switch first {
	case '`':
		if code, _, closed := strings.Cut(text[1:], "`"); closed {
			return "`" + code, len(code) + 2
		}
	case '"', '“', '”', '~':
		return quotation, size + quotedLength(text[size:])
	case '\'', '‘':
		return quotation, size
	case ',', ';', '(', ')', '—', '–', '&', '·':
		return ",", size
	case '-':
		if strings.HasPrefix(text, "- ") {
			return ",", size
		}
	case '✅', '✓', '✔', '☑', '🟢':
		return tick, size
	case '❌', '✗', '✘', '🔴', '⚠':
		return cross, size
	case '?':
		return question, size
	}
	if !isWordRune(first) {
		return "", size
	}
	length = wordLength(text)
	return text[:length], length
}

// quotedLength reaches past the closing mark, or to the end if there is none.
func quotedLength(text string) int {
	if end := strings.IndexAny(strings.TrimPrefix(text, "~"), "\"”~"); end >= 0 && text[0] != '~' {
		_, size := utf8.DecodeRuneInString(text[end:])
		return end + size
	}
	return len(text)
}

// wordLength keeps "42/42", "1,204", "0.3s", "pre-existing" and paths whole.
func wordLength(text string) int {
	for i, r := range text {
		if isWordRune(r) || r == '%' || r == '+' {
			continue
		}
		next, _ := utf8.DecodeRuneInString(text[min(i+1, len(text)):])
		joins := strings.ContainsRune("/.-_'", r) && isWordRune(next) || r == ',' && isNumber(text[i-1:i]) && unicode.IsDigit(next)
		if !joins {
			return i
		}
	}
	return len(text)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
