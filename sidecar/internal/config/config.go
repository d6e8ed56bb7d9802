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
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v3"

	schema "loopllm/shared-schema"
)

// FileName is the config file, at the root of the repository.
const FileName = ".loopllm.yml"

const maxFileSize = 1 << 20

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

func read(root string) ([]byte, error) {
	path := filepath.Join(root, FileName)
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s must be a regular file of at most 1 MiB", FileName)
	}
	return os.ReadFile(path)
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

// SetKind changes one check's kind in the file, and keeps the comments.
func SetKind(root, name string, kind schema.CheckKind) error {
	raw, err := read(root)
	if err != nil {
		return err
	}
	config, document, err := parse(raw)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(config.Checks, func(check schema.Check) bool { return check.Name == name })
	if index < 0 {
		return fmt.Errorf("%s has no check named %q", FileName, name)
	}
	check := checkNodes(document)[index]
	if node := field(check, "kind"); node != nil {
		node.SetString(string(kind))
	} else {
		check.Content = append(check.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "kind"}, &yaml.Node{Kind: yaml.ScalarNode, Value: string(kind)})
	}
	body, err := encode(document)
	if err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(root, FileName))
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(body))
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
			check.Paths[j] = cleanPath(strings.TrimPrefix(pattern, "/"))
		}
		normal[i] = check
	}
	return normal
}

func cleanPath(path string) string { return filepath.ToSlash(filepath.Clean(path)) }

// DigestWithRules is Digest for everything that a person approves.
func DigestWithRules(checks []schema.Check, rules map[string]schema.Severity) string {
	return Digest(checks) + fmt.Sprint(rules) // maps print in key order
}

// Digest identifies what the checks do, whatever the file's layout and comments.
func Digest(checks []schema.Check) string {
	text, _ := json.Marshal(Normalise(checks)) // strings, lists and maps cannot fail
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
