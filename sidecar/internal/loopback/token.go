package loopback

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"loopllm/sidecar/internal/textfile"
)

const minTokenBytes = 16

// TokenFile is where a server of some name keeps its token, under the state folder.
func TokenFile(home, server string) string { return filepath.Join(home, server+"-token") }

// LoadToken reads the token in a file, making it on first use. Only its owner can read the file.
func LoadToken(path string) (string, error) {
	text, err := readOrCreate(path)
	if err != nil {
		return "", fmt.Errorf("cannot get the token in %s: %w", path, err)
	}
	token, err := ParseToken(string(text))
	if err != nil {
		return "", fmt.Errorf("%s %w; remove it to get a new token", path, err)
	}
	return token, nil
}

// ParseToken refuses a token that is easy to guess or cannot go in a header.
func ParseToken(text string) (string, error) {
	token := strings.TrimSpace(text)
	if len(token) < minTokenBytes || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("must hold one word of at least %d ASCII characters", minTokenBytes)
	}
	return token, nil
}

func readOrCreate(path string) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Of two processes that start at once, both must end up with the same token.
	lock := flock.New(path + "-setup")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte(rand.Text() + rand.Text() + "\n")
		err = atomic.WriteFile(path, strings.NewReader(string(text)))
	}
	if err == nil {
		err = os.Chmod(path, 0o600)
	}
	if err != nil {
		return nil, err
	}
	return textfile.Decode(text)
}
