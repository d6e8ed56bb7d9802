package prompt

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/natefinch/atomic"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/workspace"
)

func writeStatus(place workspace.Place, tool string, scored schema.PromptScore, write func(path string, text []byte) error) error {
	text, err := json.Marshal(schema.ScoreStatus{Timestamp: float64(time.Now().UnixMilli()) / 1000, Tool: tool, Data: scored})
	if err != nil {
		return err
	}
	// With a store of the user's choosing, nothing else has made the folder.
	if err := os.MkdirAll(place.Project.Dir, 0o700); err != nil {
		return err
	}
	return write(place.Project.Status(), append(text, '\n'))
}

func replace(path string, text []byte) error { return atomic.WriteFile(path, bytes.NewReader(text)) }

// overwrite is for a server's calls, where a rename would take as long as all the rest. It is one
// write, padded with spaces to cover what was there and what another process may be writing.
func overwrite(path string, text []byte) error {
	const usualSize = 4096
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	before, err := file.Stat()
	if err == nil {
		size := max(len(text), int(before.Size()), usualSize)
		_, err = file.Write(append(text, bytes.Repeat([]byte{' '}, size-len(text))...))
	}
	return errors.Join(err, file.Close())
}
