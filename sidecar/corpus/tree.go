package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/txtar"
)

// tree maps slash-separated paths to their content.
type tree map[string]string

func (t tree) apply(sections []txtar.File) error {
	for _, section := range sections {
		if err := t.operate(strings.Fields(section.Name), string(section.Data)); err != nil {
			return fmt.Errorf("%s: %w", section.Name, err)
		}
	}
	return nil
}

func (t tree) operate(words []string, body string) (err error) {
	if len(words) == 1 {
		t[words[0]] = body
		return nil
	}
	verb, path := words[0], words[1]
	content, exists := t[path]
	if !exists {
		return errors.New("no such file")
	}
	switch {
	case verb == "append":
		t[path] = content + body
	case verb == "edit" || verb == "editall":
		t[path], err = edit(content, body, verb == "editall")
	case verb == "crlf":
		t[path] = strings.ReplaceAll(content, "\n", "\r\n")
	case verb == "delete":
		delete(t, path)
	case verb == "move" && len(words) == 3:
		delete(t, path)
		t[words[2]] = content
	default:
		return errors.New("unknown operation")
	}
	return err
}

// writeOver turns a folder that holds the old tree into one that holds this one.
func (t tree) writeOver(old tree, dir string) error {
	for name := range old {
		if _, kept := t[name]; !kept {
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	for name, content := range t {
		if before, existed := old[name]; !existed || before != content {
			if err := writeFile(filepath.Join(dir, name), content); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeFile(path, content string) error {
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), mode)
}
