// Package syntax reads source files as tokens, so that comments, prose and
// formatting never pass for code.
package syntax

// Kind is what a token is.
type Kind uint8

// The kinds of token.
const (
	// Word is an identifier or a keyword.
	Word Kind = iota
	Number
	// String is a string, character, template or regular expression literal, with its quotes.
	String
	// Symbol is an operator or punctuation.
	Symbol
	Comment
)

// Token is one piece of a source file. Text is the source at Offset.
type Token struct {
	Kind   Kind
	Text   string
	Offset int
	Line   int
}
