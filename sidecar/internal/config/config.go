// Package config reads and writes .loopllm.yml.
package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/textfile"
)

// FileName is the config file, at the root of the repository.
const FileName = ".loopllm.yml"

const maxFileMiB = 1

// Load reads a repository's config. It returns nil if there is no file.
func Load(root string) (*schema.Config, error) {
	raw, err := read(root)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(root, ".loopllm.yaml")); err == nil {
			return nil, fmt.Errorf("found .loopllm.yaml; rename it to %s", FileName)
		}
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return Parse(raw)
}

// Above reports whether a folder, or one above it, has a config file. It is for when git cannot name the root.
func Above(dir string) bool {
	dir, _ = filepath.Abs(dir)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, FileName)); err == nil {
			return true
		}
	}
	return false
}

func read(root string) ([]byte, error) {
	raw, err := textfile.ReadRaw(filepath.Join(root, FileName), maxFileMiB)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", FileName, err)
	}
	return raw, nil
}

const header = "# The checks that PromptLoop runs. After an edit, a person must approve them again.\n"

// Create writes a new config file. It never replaces one.
func Create(root string, checks []schema.Check) error {
	body, err := encode(schema.Config{Checks: checks})
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(root, FileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(header + string(body))
	return errors.Join(err, file.Close())
}

func encode[T schema.Config | *yaml.Node](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(value), encoder.Close())
	return out.Bytes(), err
}

// Normalise spells checks one way, so that those which mean the same are equal.
func Normalise(checks []schema.Check) []schema.Check {
	normal := make([]schema.Check, len(checks))
	for i, check := range checks {
		check.Run = strings.TrimSpace(check.Run)
		if check.Kind = schema.CheckKind(strings.ToLower(string(check.Kind))); check.Kind == "" {
			check.Kind = schema.KindTest
		}
		if check.Dir = cleanPath(check.Dir); check.Dir == "." {
			check.Dir = ""
		}
		check.Paths = slices.Clone(check.Paths)
		for j, pattern := range check.Paths {
			check.Paths[j] = cleanGlob(pattern)
		}
		normal[i] = check
	}
	return normal
}

// cleanPath gives the same on every system, or a receipt made on Windows would not pass a gate on Linux.
// In a path without slashes, a backslash is Windows' separator unless it escapes a bracket.
func cleanPath(name string) string {
	if !strings.Contains(name, "/") {
		name = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\{`, `\{`, `\}`, `\}`, `\`, "/").Replace(name)
	}
	return path.Clean(name)
}

func cleanGlob(pattern string) string { return path.Clean(strings.TrimPrefix(cleanPath(pattern), "/")) }

// DigestWithRules is Digest for the rules' levels too. Receipts carry it, so it must never change for the same config.
func DigestWithRules(checks []schema.Check, rules map[string]schema.Severity) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, Digest(checks), rules))) // maps print in key order
}

// Digest identifies what the checks do, whatever the file's layout and comments.
func Digest(checks []schema.Check) string {
	text, _ := json.Marshal(Normalise(checks)) // strings, lists and maps cannot fail
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
