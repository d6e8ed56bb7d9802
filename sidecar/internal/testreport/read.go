package testreport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"loopllm/sidecar/internal/textfile"
)

const maxLineBytes = 64 << 10

// Read parses a report file: JUnit XML, TRX or TAP, told apart by content.
// Corrupt, truncated, empty or foreign input is an error that names the cause.
func Read(r io.Reader) (Report, error) {
	text := bufio.NewReaderSize(textfile.NewReader(r), maxLineBytes)
	start, err := text.Peek(maxLineBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return Report{}, fmt.Errorf("the report cannot be read: %w", err)
	}
	switch start = bytes.TrimSpace(start); {
	case len(start) == 0:
		return Report{}, errors.New("the report is empty")
	case start[0] == '<':
		return readXML(text)
	}
	return readTAP(text)
}

func readTAP(text *bufio.Reader) (Report, error) {
	stream := newTAP(&budget{})
	for {
		line, err := readLine(text)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Report{}, fmt.Errorf("the report cannot be read: %w", err)
		}
		// In a report file, a single TAP line is no accident.
		if stream.document == nil && beginsTAP(line) {
			stream.open().declared = true
		}
		stream.read(line)
	}
	bailed := stream.document != nil && stream.document.bailed
	stream.finish()
	switch report, recognised := stream.results(); {
	case !recognised:
		return Report{}, errors.New("the report is not JUnit XML, TRX or TAP")
	case report.Incomplete != "" && report.Failed == 0 && !bailed:
		return Report{}, errors.New("the report is not whole: " + report.Incomplete)
	default:
		return report, nil
	}
}

func beginsTAP(line string) bool {
	_, isPlan := parseTAPPlan(line)
	_, isPoint := parseTAPPoint(line)
	return isPlan || isPoint || strings.HasPrefix(line, "Bail out!")
}

// readLine drops colour codes, and whatever of a line exceeds the reader's buffer.
func readLine(text *bufio.Reader) (string, error) {
	start, more, err := text.ReadLine()
	line := string(stripEscapes(nil, start))
	for more && err == nil {
		_, more, err = text.ReadLine()
		if errors.Is(err, io.EOF) {
			return line, nil
		}
	}
	return line, err
}
