package hook

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	tailBytes = 2 << 20
	// clockTick is how far a file's time may lag behind the clock.
	clockTick = 10 * time.Millisecond
)

// said is turn.Event's Said.
type said = func(since time.Time) (words string, pending bool)

// rowKind is what a row of a transcript tells of the turn, if no later one tells anything.
type rowKind int

const (
	aside rowKind = iota
	// midTurn is a prompt or a tool call: the last words are still to come.
	midTurn
	final
)

// rowReader gives a row's kind, and its words if it is final.
type rowReader func(line []byte) (string, rowKind)

func words(text string) said {
	return func(time.Time) (string, bool) { return text, false }
}

// wordsOrTranscript falls back on a JSON Lines transcript, which its host may write late.
func wordsOrTranscript(text, path string, read rowReader) said {
	if text != "" || path == "" {
		return words(text)
	}
	if inHome, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, inHome)
	}
	return func(since time.Time) (string, bool) {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			_, err = os.Stat(filepath.Dir(path))
			return "", err == nil
		case !info.Mode().IsRegular():
			return "", false
		case info.ModTime().Before(since.Add(-clockTick)):
			// It still ends with what was said before the prompt or the block.
			return "", true
		}
		return finalWords(tailOf(path, info.Size()), read)
	}
}

// tailOf may start and end in the middle of a row. Neither piece is JSON.
func tailOf(path string, size int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, size-tailBytes), tailBytes))
	return bytes.TrimPrefix(tail, []byte("\ufeff"))
}

func finalWords(tail []byte, read rowReader) (words string, pending bool) {
	for _, line := range slices.Backward(bytes.Split(tail, []byte("\n"))) {
		if words, kind := read(line); kind != aside {
			return words, kind == midTurn
		}
	}
	return "", true
}
