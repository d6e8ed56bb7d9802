package testreport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

const (
	// maxXMLTokenBytes bounds one tag or run of text, which encoding/xml holds whole.
	maxXMLTokenBytes = 16 << 20
	// escapeStandIn carries a colour code's first byte through the XML decoder.
	escapeStandIn = 0x7f
)

// xmlSource feeds the XML decoder. Runners copy whatever a test prints into
// their reports, so it replaces the characters that XML forbids.
type xmlSource struct {
	text       *bufio.Reader
	tokenBytes int
	// runeBytes is how much is left of a character already found valid.
	runeBytes int
}

func restoreEscapes(text string) string {
	return strings.ReplaceAll(text, string(rune(escapeStandIn)), string(rune(escape)))
}

func (s *xmlSource) switchEncoding(label string, _ io.Reader) (io.Reader, error) {
	// The declaration was legible, so a byte order mark has already been acted on.
	if strings.HasPrefix(strings.ToLower(label), "utf-16") {
		return s, nil
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, err
	}
	s.text = bufio.NewReader(encoding.NewDecoder().Reader(s.text))
	return s, nil
}

// Read is never called: the decoder prefers ReadByte.
func (s *xmlSource) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (s *xmlSource) ReadByte() (byte, error) {
	if s.tokenBytes++; s.tokenBytes > maxXMLTokenBytes {
		return 0, fmt.Errorf("it has a text or tag of over %d MiB", maxXMLTokenBytes>>20)
	}
	b, err := s.text.ReadByte()
	switch {
	case err != nil:
		return 0, err
	case b == '&':
		return s.afterAmpersand(), nil
	case b < utf8.RuneSelf:
		return allowedInXML(b), nil
	case s.runeBytes > 0:
		s.runeBytes--
		return b, nil
	}
	rest, _ := s.text.Peek(utf8.UTFMax - 1)
	encoded := [utf8.UTFMax]byte{b}
	r, size := utf8.DecodeRune(encoded[:1+copy(encoded[1:], rest)])
	if size == 1 || r == 0xfffe || r == 0xffff {
		return '?', nil
	}
	s.runeBytes = size - 1
	return b, nil
}

func allowedInXML(b byte) byte {
	switch {
	case b >= ' ' || b == '\n' || b == '\t' || b == '\r':
		return b
	case b == escape:
		return escapeStandIn
	}
	return '?'
}

// afterAmpersand replaces a reference to a forbidden character, such as "&#x1B;".
func (s *xmlSource) afterAmpersand() byte {
	ahead, _ := s.text.Peek(len("#x0000;"))
	reference, _, ends := bytes.Cut(ahead, []byte(";"))
	if !ends || !bytes.HasPrefix(reference, []byte("#")) {
		return '&'
	}
	digits, base := string(reference[1:]), 10
	if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 8)
	if err != nil || allowedInXML(byte(code)) == byte(code) {
		return '&'
	}
	_, _ = s.text.Discard(len(reference) + 1) // these bytes were peeked, so it cannot fail
	return allowedInXML(byte(code))
}
