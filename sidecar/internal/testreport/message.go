package testreport

import (
	"bytes"
	"strings"
	"unicode"

	"loopllm/sidecar/internal/plain"
)

const (
	maxMessageBytes = 2048
	escape          = 0x1b
)

// Message makes a failure message fit to show: no terminal codes, valid UTF-8,
// and about 2 KB at most.
func Message(text string) string {
	text = strings.TrimSpace(text)
	// Codes can outweigh the text, so more is cleaned than is kept.
	bare := stripEscapes(nil, []byte(text[:min(len(text), 16*maxMessageBytes)]))
	text = plain.Clip(strings.TrimSpace(strings.Map(dropControl, string(bare))), maxMessageBytes)
	return strings.Clone(text)
}

func dropControl(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

// stripEscapes appends text to dst without its ANSI escape sequences.
func stripEscapes(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, escape)
		if at < 0 {
			return append(dst, text...)
		}
		dst = append(dst, text[:at]...)
		text = afterEscape(text[at+1:])
	}
}

func afterEscape(text []byte) []byte {
	if len(text) == 0 {
		return nil
	}
	switch text[0] {
	case '[': // colours and cursor moves
		for i := 1; i < len(text); i++ {
			if text[i] >= '@' && text[i] <= '~' {
				return text[i+1:]
			}
			if text[i] < ' ' || text[i] > '~' {
				return text[i:]
			}
		}
		return nil
	case ']': // links and window titles
		if end := bytes.IndexAny(text, "\a\x1b\n"); end >= 0 {
			return bytes.TrimPrefix(text[end:], []byte("\a"))
		}
		return nil
	case '(', ')': // character sets
		return text[min(2, len(text)):]
	case '\\', '7', '8', '=', '>', 'M', 'c':
		return text[1:]
	}
	return text
}

// dedent removes the first line's indentation from every line that has it.
func dedent(text string) string {
	text = strings.TrimLeft(text, "\n")
	_, indent := unindent(text)
	return strings.ReplaceAll(text[indent:], "\n"+text[:indent], "\n")
}
