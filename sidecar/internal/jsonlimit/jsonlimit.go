// Package jsonlimit refuses JSON whose shape would exhaust a parser. Parsers recurse
// for each level, and spend some hundred bytes on a value that may take two to write.
package jsonlimit

import (
	"bytes"
	"errors"
)

const maxDepth = 1000

// Check is for a text that is decoded once.
func Check(text []byte) error { return check(text, 1_000_000, "1,000,000") }

// CheckForEditing is for a text that is parsed again and again, with every comment and space.
func CheckForEditing(text []byte) error { return check(text, 200_000, "200,000") }

// check passes over strings and comments, and leaves any other fault to the parser.
func check(text []byte, maxValues int, spelled string) error {
	depth, values := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			i += commentLength(text[i:]) - 1
		case '[', '{':
			depth, values = depth+1, values+1
		case ']', '}':
			depth--
		case ',':
			values++
		}
		if depth > maxDepth {
			return errors.New("it nests deeper than 1,000 levels")
		} else if values > maxValues {
			return errors.New("it holds over " + spelled + " values")
		}
	}
	return nil
}

// commentLength is 1 for a slash that starts no comment.
func commentLength(text []byte) int {
	var end string
	switch {
	case bytes.HasPrefix(text, []byte("//")):
		end = "\n"
	case bytes.HasPrefix(text, []byte("/*")):
		end = "*/"
	default:
		return 1
	}
	_, after, _ := bytes.Cut(text[2:], []byte(end))
	return len(text) - len(after)
}
