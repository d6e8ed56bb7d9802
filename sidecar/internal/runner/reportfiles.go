package runner

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loopllm/sidecar/internal/testreport"
)

// namedSource stands for the files that a check names, which any runner may have written.
const namedSource = "report file"

// reportFiles are the JUnit XML, TAP or TRX files that a run may write.
type reportFiles struct {
	source string
	find   func() []string
	// pattern is set when the check names the files, and so has to write one.
	pattern string
	before  map[string]fs.FileInfo
}

func namedReports(dir, pattern string) (*reportFiles, error) {
	slashed := filepath.ToSlash(pattern)
	if !doublestar.ValidatePattern(slashed) {
		return nil, fmt.Errorf("report %q is not a valid glob", pattern)
	}
	base, rest := doublestar.SplitPattern(slashed)
	if !filepath.IsAbs(base) {
		base = filepath.Join(dir, base)
	}
	return &reportFiles{source: namedSource, pattern: pattern, find: func() []string { return glob(base, rest) }}, nil
}

func (r *reportFiles) remember() {
	r.before = map[string]fs.FileInfo{}
	for _, path := range r.find() {
		if info, err := os.Stat(path); err == nil {
			r.before[path] = info
		}
	}
}

func (r *reportFiles) wasWritten(path string) bool {
	now, err := os.Stat(path)
	before, existed := r.before[path]
	return err == nil && (!existed || !now.ModTime().Equal(before.ModTime()) || now.Size() != before.Size())
}

// addTo adds the files that this run wrote. The error is the first reason to doubt them.
func (r *reportFiles) addTo(all *ledger) (problem error) {
	var reports []testreport.Report
	paths := r.find()
	for _, path := range paths {
		if !r.wasWritten(path) {
			continue
		}
		if report, err := readReport(path); err == nil {
			reports = append(reports, report)
		} else if problem == nil {
			problem = fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
	}
	all.addFiles(r.source, reports)
	switch {
	case problem != nil || len(reports) > 0 || r.pattern == "":
		return problem
	case len(paths) > 0:
		return fmt.Errorf("the report %s was left by an earlier run, not written by this one", r.pattern)
	}
	return fmt.Errorf("the command wrote no report that matches %s", r.pattern)
}

func readReport(path string) (testreport.Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return testreport.Report{}, err
	}
	defer file.Close()
	return testreport.Read(file)
}

func glob(folder, pattern string) []string {
	// The only error is a bad pattern, which callers rule out.
	names, _ := doublestar.Glob(os.DirFS(folder), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names
}

// findInOutputFolders globs each module's output folder, without walking its sources.
func findInOutputFolders(dir, output, pattern string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == output:
			paths = append(paths, glob(filepath.Join(dir, name), pattern)...)
		case entry.IsDir() && name != "src" && name != "node_modules" && !strings.HasPrefix(name, "."):
			paths = append(paths, findInOutputFolders(filepath.Join(dir, name), output, pattern)...)
		}
	}
	return paths
}
