package testreport

import (
	"errors"
	"io"
)

// Read parses a report file: JUnit XML, TRX or TAP, told apart by content.
func Read(io.Reader) (Report, error) { return Report{}, errors.New("no report format is read yet") }
