package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Files maps slash-separated paths to their content.
type Files map[string]string

// Folder is a scratch folder that is removed when the test ends.
type Folder struct {
	Dir string
	t   testing.TB
}

// NewFolder makes a scratch folder that holds the files.
func NewFolder(t testing.TB, files Files) Folder {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	folder := Folder{Dir: dir, t: t}
	folder.Write(files)
	return folder
}

// NewRepo makes a git repository on branch main. Its files, if any, are committed.
func NewRepo(t testing.TB, files Files) Folder {
	t.Helper()
	repo := NewFolder(t, files)
	repo.Git("init", "-q", "-b", "main")
	if len(files) > 0 {
		repo.Commit("first")
	}
	return repo
}

// Path is the absolute path of a file in the folder.
func (f Folder) Path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

// Sub is a folder inside this one.
func (f Folder) Sub(name string) Folder { return Folder{Dir: f.Path(name), t: f.t} }

// Write creates or replaces files. One that starts with "#!" is executable.
func (f Folder) Write(files Files) {
	f.t.Helper()
	for name, content := range files {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		f.must(os.MkdirAll(filepath.Dir(f.Path(name)), 0o755))
		f.must(os.WriteFile(f.Path(name), []byte(content), mode))
	}
}

// Read returns a file's content.
func (f Folder) Read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(f.Path(name))
	f.must(err)
	return string(content)
}

// Remove deletes a file or folder.
func (f Folder) Remove(name string) {
	f.t.Helper()
	f.must(os.RemoveAll(f.Path(name)))
}

// LinkNodeModules makes this project's Jest, Vitest and Mocha the folder's own.
func (f Folder) LinkNodeModules() {
	f.t.Helper()
	modules := filepath.Join(ProjectRoot(), "node_modules")
	Need(f.t, "node", filepath.Join(modules, ".bin", "vitest"))
	f.must(os.Symlink(modules, f.Path("node_modules")))
}

// Run runs a program in the folder and returns its trimmed output.
func (f Folder) Run(program string, args ...string) string {
	f.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = f.Dir
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		f.t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Git runs git in the folder and returns its trimmed output.
func (f Folder) Git(args ...string) string {
	f.t.Helper()
	return f.Run("git", args...)
}

// Commit commits everything and returns the commit's id.
func (f Folder) Commit(message string) string {
	f.t.Helper()
	f.Git("add", "-A")
	f.Git("commit", "-q", "--allow-empty", "-m", message)
	return f.Git("rev-parse", "HEAD")
}

func (f Folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}
