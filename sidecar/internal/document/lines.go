package document

import "strings"

const whitespace = " \t\r\n"

// span is the bytes from start up to end.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

func (s span) replace(text, with string) string { return text[:s.start] + with + text[s.end:] }

func insert(text string, at int, more string) string { return span{at, at}.replace(text, more) }

// lineEnd is that of the first line.
func lineEnd(text string) string {
	if first, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

func withLineEnds(lines, like string) string { return strings.ReplaceAll(lines, "\n", lineEnd(like)) }

func trimLineEnd(text string) string {
	if rest, found := strings.CutSuffix(text, "\n"); found {
		return strings.TrimSuffix(rest, "\r")
	}
	return text
}

func skipLineEnd(text string) string {
	if rest, found := strings.CutPrefix(text, "\r\n"); found {
		return rest
	}
	return strings.TrimPrefix(text, "\n")
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// endOfLine is where the line that holds an offset ends, before its line end.
func endOfLine(text string, at int) int {
	length := strings.IndexByte(text[at:], '\n')
	if length < 0 {
		return len(text)
	}
	return at + len(trimLineEnd(text[at:at+length+1]))
}

func indentAt(text string, at int) string {
	line := text[lineStart(text, at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// appendParagraph adds lines after a blank one. The text keeps its final line end, or its lack of one.
func appendParagraph(text, lines string) string {
	if text == "" {
		return lines + "\n"
	}
	before, like := trimLineEnd(text), text
	if strings.HasSuffix(before, "\r") {
		like = "\r\n" // a bare \n would join that \r, and take it along when it goes
	}
	return insert(text, len(before), withLineEnds("\n\n"+lines, like))
}

// paragraph widens whole lines by what appendParagraph puts around them.
func paragraph(text string, lines span) span {
	if lines.start == 0 {
		return span{0, len(text) - len(skipLineEnd(skipLineEnd(text[lines.end:])))}
	}
	return span{len(trimLineEnd(trimLineEnd(text[:lines.start]))), lines.end}
}
