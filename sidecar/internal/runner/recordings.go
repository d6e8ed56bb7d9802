package runner

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"loopllm/sidecar/internal/testreport"
)

// nestedFolder holds the recordings of runners that tests started.
const nestedFolder = "nested"

// run is the results of one start of one runner.
type run struct {
	source string
	report testreport.Report
	// cutShort is set when the runner's settings let one failure hide another.
	cutShort bool
}

// recording reads one file that a plug-in or shim writes.
type recording interface {
	readLine(line []byte)
	progress() testreport.Report
	finish() run
}

// recordings follows the files in a folder while they grow.
type recordings struct {
	mutex  sync.Mutex
	folder string
	files  map[string]*followedFile
}

type followedFile struct {
	recording
	lines  lineWriter
	offset int64
	err    error
}

func newRecordings(folder string) *recordings {
	return &recordings{folder: folder, files: map[string]*followedFile{}}
}

func (r *recordings) progress() (total testreport.Report) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.catchUp()
	for _, file := range r.files {
		part := file.progress()
		total.Merge(testreport.Report{Passed: part.Passed, Failed: part.Failed, Skipped: part.Skipped})
	}
	return total
}

func (r *recordings) finish() (own, nested []run) {
	return r.runs(), newRecordings(filepath.Join(r.folder, nestedFolder)).runs()
}

func (r *recordings) runs() (runs []run) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.catchUp()
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		file := r.files[name]
		finished := file.finish()
		if file.err != nil {
			finished.report.Incomplete = "its results cannot be read: " + file.err.Error()
		}
		runs = append(runs, finished)
	}
	return runs
}

func (r *recordings) catchUp() {
	entries, _ := os.ReadDir(r.folder) // With no recordings, the console is read.
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case r.files[name] != nil:
		case filepath.Ext(name) == ".events":
			r.files[name] = follow(&eventRecording{})
		case strings.HasPrefix(name, "go-") && filepath.Ext(name) == "":
			r.files[name] = follow(goRecording{testreport.NewConsole(), filepath.Join(r.folder, name)})
		}
	}
	for name, file := range r.files {
		file.err = file.readMore(filepath.Join(r.folder, name))
	}
}

func follow(r recording) *followedFile {
	read := func(line []byte) []byte {
		r.readLine(line)
		return nil
	}
	return &followedFile{recording: r, lines: lineWriter{read: read, log: io.Discard}}
}

func (f *followedFile) readMore(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(f.offset, io.SeekStart); err != nil {
		return err
	}
	read, err := io.Copy(&f.lines, file)
	f.offset += read
	return err
}
