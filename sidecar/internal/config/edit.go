package config

import (
	"bytes"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v3"

	schema "loopllm/shared-schema"
)

// SetKind changes one check's kind in the file, and keeps the comments.
func SetKind(root, name string, kind schema.CheckKind) error {
	return edit(root, func(_ []byte, config *schema.Config, document *yaml.Node) ([]byte, error) {
		index := slices.IndexFunc(config.Checks, func(check schema.Check) bool { return check.Name == name })
		if index < 0 {
			return nil, fmt.Errorf("%s has no check named %q", FileName, name)
		}
		ensureField(checkNodes(document)[index], "kind").SetString(string(kind))
		return encode(document)
	})
}

// AddSigner lists a key. It adds lines and leaves every other byte alone, unless
// the file is written in flow style or UTF-16.
func AddSigner(root, signer string) error {
	return edit(root, func(raw []byte, config *schema.Config, document *yaml.Node) ([]byte, error) {
		newline := "\n"
		if bytes.Contains(raw, []byte("\r\n")) {
			newline = "\r\n"
		}
		lines := strings.Split(strings.TrimSuffix(string(raw), newline), newline)
		list := ensureField(document.Content[0], "signers")
		if len(list.Content) == 0 {
			lines = append(lines, "signers:", "  - "+signer)
		} else if last := list.Content[len(list.Content)-1]; last.Line <= len(lines) {
			lines = slices.Insert(lines, last.Line, strings.Repeat(" ", max(0, last.Column-3))+"- "+signer)
		}
		config.Signers = append(config.Signers, signer)
		extended := []byte(strings.Join(lines, newline) + newline)
		if parsed, err := Parse(extended); err == nil && reflect.DeepEqual(parsed, config) {
			return extended, nil
		}
		list.Kind, list.Tag, list.Value = yaml.SequenceNode, "", ""
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: signer})
		return encode(document)
	})
}

func ensureField(mapping *yaml.Node, name string) *yaml.Node {
	if field(mapping, name) == nil {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, &yaml.Node{})
	}
	return field(mapping, name)
}

func edit(root string, change func(raw []byte, config *schema.Config, document *yaml.Node) ([]byte, error)) error {
	raw, err := read(root)
	if err != nil {
		return err
	}
	config, document, err := parse(raw)
	if err != nil {
		return err
	}
	edited, err := change(raw, config, document)
	if err != nil {
		return err
	}
	if crlf := []byte("\r\n"); bytes.Contains(raw, crlf) && !bytes.Contains(edited, crlf) {
		edited = bytes.ReplaceAll(edited, []byte("\n"), crlf)
	}
	target, err := filepath.EvalSymlinks(filepath.Join(root, FileName))
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(edited))
}
