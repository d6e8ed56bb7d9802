// Package textfile turns a file's bytes into UTF-8, whichever byte order mark
// an editor or shell gave it.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte order mark and decodes UTF-16. Other bytes pass through.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is NewReader for bytes in memory.
func Decode(raw []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, err
}

// Read decodes a regular file of limited size. Its errors leave the path for the caller to name.
func Read(path string, maxMiB int64) ([]byte, error) {
	raw, err := ReadRaw(path, maxMiB)
	if err != nil {
		return nil, err
	}
	return Decode(raw)
}

// ReadRaw is Read without the decoding, for a file that is to be written back as it was.
func ReadRaw(path string, maxMiB int64) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxMiB<<20:
		return nil, fmt.Errorf("it is larger than %d MiB", maxMiB)
	}
	raw, err := os.ReadFile(path)
	return raw, errors.Unwrap(err)
}
