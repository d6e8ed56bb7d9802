package cli

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"loopllm/sidecar/internal/plain"
)

// screen is an output stream that may be a terminal.
type screen struct {
	file     *os.File
	terminal bool
	// escapes means that it understands cursor codes, and colour that the user wants it.
	escapes, colour bool
}

func newScreen(file *os.File) *screen {
	s := &screen{file: file, terminal: isTerminal(file)}
	s.escapes = s.terminal && os.Getenv("TERM") != "dumb" && enableEscapes(file)
	s.colour = s.escapes && os.Getenv("NO_COLOR") == ""
	return s
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (s *screen) printf(format string, args ...any) { fmt.Fprintf(s.file, format, args...) }

type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

// paint makes one line of text safe and gives it a style.
func (s *screen) paint(style style, text string) string {
	if !s.colour {
		return inline(text)
	}
	return "\x1b[" + string(style) + "m" + inline(text) + "\x1b[0m"
}

func inline(text string) string { return plain.Inline(text) }

// block is inline for text of several lines.
func block(text string) string { return indent("", text) }

func indent(margin, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = margin + inline(line)
	}
	return strings.Join(lines, "\n")
}
