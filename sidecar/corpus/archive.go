package main

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// archive is a txtar file whose comment is a header of "key: value" lines.
type archive struct {
	header   map[string]string
	sections []txtar.File
}

func readArchive(path string, keys ...string) (archive, error) {
	parsed, err := txtar.ParseFile(path)
	if err != nil {
		return archive{}, err
	}
	header := map[string]string{}
	for line := range strings.Lines(strings.TrimSpace(string(parsed.Comment))) {
		key, value, _ := strings.Cut(line, ":")
		if !slices.Contains(keys, key) {
			return archive{}, fmt.Errorf("unknown header line %q", line)
		}
		header[key] = strings.TrimSpace(value)
	}
	return archive{header, parsed.Files}, nil
}

// under returns the sections whose names have the prefix, without it.
func (a archive) under(prefix string) []txtar.File {
	var found []txtar.File
	for _, section := range a.sections {
		if name, ok := strings.CutPrefix(section.Name, prefix); ok {
			found = append(found, txtar.File{Name: name, Data: section.Data})
		}
	}
	return found
}

// outside returns the sections whose names lack the prefix.
func (a archive) outside(prefix string) []txtar.File {
	return slices.DeleteFunc(slices.Clone(a.sections), func(section txtar.File) bool {
		return strings.HasPrefix(section.Name, prefix)
	})
}
