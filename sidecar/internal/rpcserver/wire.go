package rpcserver

import (
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

const maxMessageBytes = 16 << 20

var errTooLarge = errors.New("the editor sent a message of over 16 MiB")

// pipe is stdin and stdout. The library waits for its handlers before it reports
// the end of the input, so they are cancelled from here.
type pipe struct {
	in io.Reader
	io.Writer
	ended func(error)
}

func (p pipe) Read(buffer []byte) (int, error) {
	// The library's own limit is 1 GiB. It asks for all of a message's body at once.
	if len(buffer) > maxMessageBytes {
		p.ended(errTooLarge)
		return 0, errTooLarge
	}
	n, err := p.in.Read(buffer)
	if err != nil {
		p.ended(err)
	}
	return n, err
}

func (pipe) Close() error { return nil }

// codec writes what the schemas describe: omitempty drops a zero, a nil list is [],
// and a log's invalid UTF-8 fails nothing.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) {
	return json.Marshal(value, jsonv1.OmitEmptyWithLegacySemantics(true), jsontext.AllowInvalidUTF8(true))
}

func (codec) Unmarshal(data []byte, value any) error {
	return json.Unmarshal(data, value, jsontext.AllowInvalidUTF8(true))
}
