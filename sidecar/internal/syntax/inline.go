package syntax

import (
	"bytes"
	"slices"
)

// Span is a range of byte offsets. End is the first byte after it.
type Span struct{ Start, End int }

// InlineTests finds the tests that live inside a source file, in order: Rust's
// #[cfg(test)] items and #[test] functions, with their attributes, and Vitest's
// import.meta.vitest blocks.
func InlineTests(language Language, source []byte) []Span {
	var lastOf func(code []Token, first int) (last int, isTest bool)
	switch {
	case language == Rust && bytes.Contains(source, []byte("test")):
		lastOf = rustTestItem
	case language == JavaScript && bytes.Contains(source, []byte("vitest")):
		lastOf = vitestBlock
	default:
		return nil
	}
	code := CodeTokens(language, source)
	var spans []Span
	for first := 0; first < len(code); first++ {
		last, isTest := lastOf(code, first)
		if isTest {
			spans = append(spans, Span{code[first].Offset, code[last].Offset + len(code[last].Text)})
		}
		first = last
	}
	return spans
}

func startsWith(code []Token, texts ...string) bool {
	return len(code) >= len(texts) && slices.EqualFunc(code[:len(texts)], texts, func(token Token, text string) bool { return token.Text == text })
}

// closerOf finds the bracket that closes the one at open, or else the last token.
func closerOf(code []Token, open int) int {
	depth := 0
	for at := open; at < len(code); at++ {
		switch code[at].Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return len(code) - 1
}

func vitestBlock(code []Token, first int) (int, bool) {
	if !startsWith(code[first:], "if", "(", "import", ".", "meta", ".", "vitest", ")", "{") {
		return first, false
	}
	return closerOf(code, first+8), true
}

func rustTestItem(code []Token, first int) (int, bool) {
	if first == 0 && startsWith(code, "#", "!", "[", "cfg", "(", "test", ")") {
		return len(code) - 1, true
	}
	at, isTest := first, false
	for startsWith(code[at:], "#", "[") {
		closer := closerOf(code, at+1)
		isTest = isTest || marksTest(code[at+2:closer+1])
		at = closer + 1
	}
	if !isTest {
		return max(first, at-1), false
	}
	return rustItemEnd(code, at), true
}

func marksTest(attribute []Token) bool {
	if startsWith(attribute, "cfg", "(", "all", "(") {
		for at := 4; at < len(attribute); at++ {
			switch attribute[at].Text {
			case "(":
				at = closerOf(attribute, at)
			case "test":
				return true
			}
		}
	}
	if startsWith(attribute, "cfg", "(", "test", ")") {
		return true
	}
	for len(attribute) > 2 && attribute[1].Text == "::" {
		attribute = attribute[2:]
	}
	return len(attribute) > 0 && oneOf(attribute[0].Text, "test", "rstest", "test_case", "quickcheck", "wasm_bindgen_test")
}

func rustItemEnd(code []Token, at int) int {
	// A field, a variant or a match arm ends at a comma; an item may hold one in its generics.
	isItem := false
	for ; at < len(code); at++ {
		switch code[at].Text {
		case "fn", "impl", "struct", "enum", "trait", "type", "const", "static", "let":
			isItem = true
		case "(", "[":
			at = closerOf(code, at)
		case "{":
			if at = closerOf(code, at); startsWith(code[at+1:], ";") {
				return at + 1
			}
			return at
		case ";":
			return at
		case ",":
			if !isItem {
				return at
			}
		case "}", ")":
			return at - 1
		}
	}
	return len(code) - 1
}
