package receipt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"loopllm/sidecar/internal/jsonlimit"
	"loopllm/sidecar/internal/textfile"
)

const bundleVersion = 1

// ErrConflict means that an audit file has conflict markers. ReadConflict can still read it.
var ErrConflict = errors.New("it holds a merge conflict")

// Bundle is the audit file for some receipts. The same ones always give the same bytes.
func Bundle(envelopes []Envelope) []byte {
	lines := strings.ReplaceAll(strings.TrimSuffix(string(Note(envelopes)), "\n"), "\n", ",\n")
	return fmt.Appendf(nil, "{\"version\": %d, \"receipts\": [\n%s\n]}\n", bundleVersion, lines)
}

// ReadBundle reads an audit file.
func ReadBundle(raw []byte) ([]Envelope, error) {
	text, err := textfile.Decode(raw)
	if err = errors.Join(err, jsonlimit.Check(text)); err != nil {
		return nil, err
	}
	var bundle struct {
		Version  int
		Receipts []json.RawMessage
		Episodes json.RawMessage
	}
	switch err := json.Unmarshal(text, &bundle); {
	case err != nil && bytes.Contains(text, []byte("\n=======")):
		return nil, ErrConflict
	case err != nil:
		return nil, fmt.Errorf("it is not an audit file: %w", err)
	case bundle.Episodes != nil:
		return nil, errors.New("it is the Python loopllm's, which signs nothing")
	case bundle.Version > bundleVersion:
		return nil, fmt.Errorf("it has format %d, from a newer release; upgrade loopllm", bundle.Version)
	case bundle.Version < 1 || bundle.Receipts == nil:
		return nil, errors.New("it is not an audit file: it has no version or no receipts")
	}
	envelopes := make([]Envelope, len(bundle.Receipts))
	for i, each := range bundle.Receipts {
		envelopes[i] = Envelope(each)
	}
	return envelopes, nil
}

// ReadConflict reads both sides of an audit file in conflict, also after a formatter has spread its receipts over lines.
func ReadConflict(text []byte) []Envelope {
	var ours, theirs []byte
	marker := ">>>>>>>"
	for line := range bytes.Lines(text) {
		if start := string(line[:min(len(line), len(marker))]); slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, start) {
			marker = start
			continue
		}
		if marker == ">>>>>>>" || marker == "<<<<<<<" {
			ours = append(ours, line...)
		}
		if marker == ">>>>>>>" || marker == "=======" {
			theirs = append(theirs, line...)
		}
	}
	// A side can lack a comma where git joined two edits. Whole lines are read even then.
	ourReceipts, _ := ReadBundle(ours)
	theirReceipts, _ := ReadBundle(theirs)
	return slices.Concat(ourReceipts, theirReceipts, ReadNote(text))
}

// Note is some receipts as a git note: sorted, one to a line, so that merging two is their union.
func Note(envelopes []Envelope) []byte {
	var note bytes.Buffer
	for _, each := range slices.Compact(slices.Sorted(slices.Values(envelopes))) {
		note.WriteString(string(each) + "\n")
	}
	return note.Bytes()
}

// ReadNote reads a git note, or the lines of an audit file whatever lies between them.
func ReadNote(note []byte) []Envelope {
	var envelopes []Envelope
	for line := range strings.Lines(string(note)) {
		if line = strings.TrimSuffix(strings.TrimSpace(line), ","); strings.HasPrefix(line, "{") && strings.HasSuffix(line, "}") && strings.Contains(line, payloadType) {
			envelopes = append(envelopes, Envelope(line))
		}
	}
	return envelopes
}
