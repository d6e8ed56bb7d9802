// Package echo finds what a text repeats of some files: a line, a value, or a part of a long line.
package echo

import (
	"bufio"
	"bytes"
	"errors"
	"index/suffixarray"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"loopllm/sidecar/internal/textfile"
)

const (
	// shortest keeps out the likes of "true" and "else".
	shortest = 6
	// longest lets a line be known although a runner has cut it.
	longest  = 32
	maxBytes = 256 << 20
)

// ErrTooMuch means that the files cannot all be compared.
var ErrTooMuch = errors.New("the files hold over 256 MiB of text")

// Finder holds one text against any number of files. Its memory depends on the text alone.
type Finder struct {
	text   *suffixarray.Index
	echoes map[string]bool
	read   int
}

// In starts a search of a text.
func In(text string) *Finder {
	return &Finder{text: suffixarray.New([]byte(text)), echoes: map[string]bool{}}
}

// Seek notes a piece, if the text has it.
func (f *Finder) Seek(piece []byte) {
	if len(piece) >= shortest && len(f.text.Lookup(piece, 1)) > 0 {
		f.echoes[string(piece)] = true
	}
}

// SeekFile is Seek for each piece of a file. A binary file has none after its first NUL.
func (f *Finder) SeekFile(file io.Reader) error {
	lines := bufio.NewReaderSize(textfile.NewReader(file), 16<<10)
	for {
		line, err := lines.ReadSlice('\n')
		if bytes.IndexByte(line, 0) >= 0 {
			return nil
		} else if f.read += len(line); f.read > maxBytes {
			return ErrTooMuch
		}
		for part := range parts(line) {
			for piece := range slices.Chunk(part, longest) {
				// The end of a long part is filled up from before, as a few letters would match by chance.
				if len(piece) < longest {
					piece = part[max(0, len(part)-longest):]
				}
				f.Seek(piece)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// parts are a line and what a program may print of it alone: its quoted strings, and the value after its key.
func parts(line []byte) iter.Seq[[]byte] {
	const quotes = "\"'`"
	return func(yield func([]byte) bool) {
		more := yield(bytes.TrimSpace(line))
		if at := bytes.IndexAny(line, "=:"); more && at >= 0 {
			value, _, _ := bytes.Cut(line[at+1:], []byte(" #"))
			more = yield(bytes.Trim(value, quotes+",; \t\r\n"))
		}
		for at := bytes.IndexAny(line, quotes); more && at >= 0; at = bytes.IndexAny(line, quotes) {
			quoted, rest, closed := bytes.Cut(line[at+1:], line[at:at+1])
			more, line = closed && yield(quoted), rest
		}
	}
}

// Echoes lists the pieces that were found.
func (f *Finder) Echoes() []string { return slices.Sorted(maps.Keys(f.echoes)) }

// Strike puts a mark in the place of each run of lines that hold an echo.
func Strike(text string, echoes []string, mark string) string {
	var kept []string
	for line := range strings.SplitSeq(text, "\n") {
		if !slices.ContainsFunc(echoes, func(echo string) bool { return strings.Contains(line, echo) }) {
			kept = append(kept, line)
		} else if len(kept) == 0 || kept[len(kept)-1] != mark {
			kept = append(kept, mark)
		}
	}
	return strings.Join(kept, "\n")
}
