package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"loopllm/sidecar/internal/document"
	"loopllm/sidecar/internal/project"
)

// ledger is what it takes to undo the installs. It holds no copy of a file,
// only the entries that --force replaced, and only its owner can read it.
type ledger struct {
	path string
	// Files is keyed by paths without symbolic links.
	Files map[string]*record `json:"files"`
	// Folders are those that we made.
	Folders []string `json:"folders,omitempty"`
}

// record is what we did to one file.
type record struct {
	Created bool             `json:"created,omitempty"`
	Origins document.Origins `json:"origins"`
	// Versioned is a digest of the user's hooks at the time when we added "version".
	Versioned string     `json:"versioned,omitempty"`
	Entries   []*written `json:"entries"`
}

// written is one entry as we left it.
type written struct {
	ID    string         `json:"id"`
	Value document.Value `json:"value"`
	// Hosts are those that it was installed for.
	Hosts    []string         `json:"hosts"`
	Replaced *document.Former `json:"replaced,omitempty"`
}

// readLedger takes a missing or damaged ledger for an empty one.
func readLedger(home project.Home) *ledger {
	l := &ledger{path: filepath.Join(string(home), "installs.json")}
	if raw, err := os.ReadFile(l.path); err != nil || json.Unmarshal(raw, l) != nil || l.Files == nil {
		l.Files, l.Folders = map[string]*record{}, nil
	}
	return l
}

func lockLedger(home project.Home) (*flock.Flock, error) {
	if err := os.MkdirAll(string(home), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(string(home), "installs.lock"))
	return lock, lock.Lock()
}

func (l *ledger) save() error {
	if len(l.Files) == 0 {
		if err := os.Remove(l.path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	raw, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	if old, _ := os.ReadFile(l.path); bytes.Equal(old, raw) {
		return nil
	}
	return atomic.WriteFile(l.path, bytes.NewReader(raw))
}

// draft is a copy of a file's record, to keep if the edit succeeds. Without a record, its Origins are nil.
func (l *ledger) draft(path string) *record {
	draft := &record{}
	document.ValueOf(l.Files[path]).Into(draft)
	return draft
}

func (l *ledger) keep(path string, r *record) {
	if l.Files[path] = r; len(r.Entries) == 0 {
		delete(l.Files, path)
	}
}

func (r *record) find(id string) *written {
	if r == nil {
		return nil
	}
	if at := slices.IndexFunc(r.Entries, func(w *written) bool { return w.ID == id }); at >= 0 {
		return r.Entries[at]
	}
	return nil
}

func (r *record) forget(id string) {
	r.Entries = slices.DeleteFunc(r.Entries, func(w *written) bool { return w.ID == id })
}

func (l *ledger) makeFolder(dir string, mode fs.FileMode) error {
	for missing := dir; !exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if !slices.Contains(l.Folders, missing) {
			l.Folders = append(l.Folders, missing)
		}
	}
	return os.MkdirAll(dir, mode)
}

// removeFolders removes dir and its parents, as long as we made them and they are empty.
func (l *ledger) removeFolders(dir string) {
	for ; slices.Contains(l.Folders, dir) && os.Remove(dir) == nil; dir = filepath.Dir(dir) {
		l.Folders = slices.DeleteFunc(l.Folders, func(folder string) bool { return folder == dir })
	}
}

// madeAll is true of a file or folder in which nothing is anyone else's.
func (l *ledger) madeAll(path string) bool {
	if r := l.Files[path]; r != nil {
		return r.Created
	}
	if !slices.Contains(l.Folders, path) {
		return false
	}
	children, _ := os.ReadDir(path)
	return !slices.ContainsFunc(children, func(child fs.DirEntry) bool { return !l.madeAll(filepath.Join(path, child.Name())) })
}
