package check

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"

	"loopllm/sidecar/internal/testreport"
)

// A log keeps its start, which has the set-up, and its end, which has the summary.
const (
	logHead  = 256 << 10
	logTail  = 768 << 10
	keptLogs = 200
)

// boundedLog writes the head through, so that it can be followed, and holds the tail until Close.
type boundedLog struct {
	file *os.File
	// kept takes what goes to the file, and to its digest.
	kept   io.Writer
	digest hash.Hash
	total  int64
	lines  int
	// recent ends with the last logTail bytes written.
	recent []byte
}

func createLog(path string) (*boundedLog, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	digest := sha256.New()
	return &boundedLog{file: file, digest: digest, kept: io.MultiWriter(file, digest)}, err
}

func (l *boundedLog) Write(p []byte) (int, error) {
	if room := logHead - l.total; room > 0 {
		if _, err := l.kept.Write(p[:min(int64(len(p)), room)]); err != nil {
			return 0, err
		}
	}
	l.total += int64(len(p))
	l.lines += bytes.Count(p, []byte{'\n'})
	if l.recent = append(l.recent, p...); len(l.recent) > 4*logTail {
		l.recent = append(l.recent[:0], l.recent[len(l.recent)-logTail:]...)
	}
	return len(p), nil
}

func (l *boundedLog) last(n int64) []byte { return l.recent[max(0, int64(len(l.recent))-n):] }

func (l *boundedLog) Close() error {
	unwritten := max(0, l.total-logHead)
	gap := ""
	if unwritten > logTail {
		gap = fmt.Sprintf("\n[loopllm left out %d bytes here]\n", unwritten-logTail)
	}
	_, err := io.WriteString(l.kept, gap+string(l.last(min(unwritten, logTail))))
	return errors.Join(err, l.file.Close())
}

// lastLines is the end of the output, short enough for a verdict.
func (l *boundedLog) lastLines() string {
	const maxBytes, maxLines = 1200, 12
	lines := strings.Split(strings.TrimSpace(string(l.last(maxBytes))), "\n")
	return testreport.Message(strings.Join(lines[max(0, len(lines)-maxLines):], "\n"))
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

// PruneLogs removes all but the newest logs in a folder whose names sort by time.
func PruneLogs(dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be pruned now is pruned next time
	for _, entry := range entries[:max(0, len(entries)-keptLogs)] {
		os.Remove(filepath.Join(dir, entry.Name()))
	}
}
