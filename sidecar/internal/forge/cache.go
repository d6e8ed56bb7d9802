package forge

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/natefinch/atomic"
)

const (
	maxCacheBytes = 32 << 20
	maxCacheFiles = 1000
	maxCacheAge   = 30 * 24 * time.Hour
)

// cache keeps the last good answers, in a folder for each API and token. It is
// an aid: a file that cannot be read or written is only a miss.
type cache struct {
	root, account, repository string

	mu sync.Mutex
	// void keeps an answer that was under way during a refusal from being used or saved.
	void bool
}

// answer is one response, with only the fields that T has.
type answer[T any] struct {
	ETag  string    `json:"etag"`
	Next  string    `json:"next"`
	At    time.Time `json:"at"`
	Value T         `json:"value"`
}

func newCache(root string, to target) *cache {
	account := filepath.Join(root, digest(to.api, to.token))
	return &cache{root: root, account: account, repository: filepath.Join(account, digest(strings.ToLower(to.repository)))}
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

func (c *cache) fileFor(url string) string { return filepath.Join(c.repository, digest(url)) }

// waitFile holds the time at which a rate limit ends, for every process with this token.
func (c *cache) waitFile() string { return filepath.Join(c.account, "wait") }

func (c *cache) load(file string, value any) bool {
	info, err := os.Stat(file)
	if err != nil || time.Since(info.ModTime()) > maxCacheAge {
		return false
	}
	text, err := os.ReadFile(file)
	return err == nil && json.Unmarshal(text, value) == nil
}

func (c *cache) save(file string, value any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if text, err := json.Marshal(value); err == nil && !c.void && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = atomic.WriteFile(file, bytes.NewReader(text)) // a new file is owner-only
	}
}

// revoke deletes a folder of answers that the token may no longer see.
func (c *cache) revoke(folder string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.void = true
	return os.RemoveAll(folder)
}

// prune deletes the oldest files beyond the bounds, and the folders that this empties.
func (c *cache) prune() {
	type file struct {
		path string
		fs.FileInfo
	}
	var files []file
	_ = filepath.Walk(c.root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files = append(files, file{path, info})
		}
		return nil
	})
	slices.SortFunc(files, func(a, b file) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, each := range files {
		if total += each.Size(); total > maxCacheBytes || i >= maxCacheFiles || time.Since(each.ModTime()) > maxCacheAge {
			for path := each.path; path != c.root && os.Remove(path) == nil; {
				path = filepath.Dir(path)
			}
		}
	}
}
