package install

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"golang.org/x/mod/semver"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/project"
)

// An extension's folder changes with each update, so hosts are given a copy of its binary that stays put.
func stableFolder(home project.Home) string { return filepath.Join(string(home), "bin") }

// StableBinary copies this program to a path that outlives it, unless a newer release is there.
func StableBinary(home project.Home) (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := filepath.Join(stableFolder(home), program)
	if filepath.Ext(running) == ".exe" {
		path += ".exe"
	}
	if _, err := os.Stat(path); err == nil && (sameFile(path, running) || compareStable(home) > 0) {
		return path, nil
	}
	if err := copyProgram(running, path); err != nil {
		return "", err
	}
	return path, atomic.WriteFile(filepath.Join(stableFolder(home), "version"), bytes.NewBufferString(schema.Version))
}

// UpdateStableBinary replaces a copy from an older release, which could not open this one's stores.
func UpdateStableBinary(home project.Home) (err error) {
	if _, missing := os.Stat(stableFolder(home)); missing == nil && compareStable(home) < 0 {
		_, err = StableBinary(home)
	}
	return err
}

// compareStable compares the copy's version with ours. One that is unknown is older.
func compareStable(home project.Home) int {
	version, _ := os.ReadFile(filepath.Join(stableFolder(home), "version"))
	return semver.Compare("v"+string(version), "v"+schema.Version)
}

func copyProgram(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	// Windows can rename a program that is running, but not replace it.
	if filepath.Ext(to) == ".exe" {
		_ = os.Rename(to, to+".old")
	}
	if err := atomic.WriteFile(to, source); err != nil {
		return err
	}
	return os.Chmod(to, 0o755)
}
