package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// MaxFileBytes is the size past which a file's content is not read.
	MaxFileBytes = 2 << 20
	// MaxReadBytes is how much one call reads in all.
	MaxReadBytes = 64 << 20
)

// Edit is one changed file with its content. OldPath is "" if it was added, Path if deleted.
type Edit struct {
	OldPath, Path string
	Old, New      []byte
	// Opaque means that it is a link or a submodule, or past the limits, and has no content here.
	Opaque bool
}

// Edits reads the files that differ between two commits or trees, pairing those that moved.
func (o *Objects) Edits(ctx context.Context, from, to string) ([]Edit, error) {
	records, err := o.withoutIndex().records(ctx, "diff-tree", "-r", "-z", "--raw", "-M", "--ignore-submodules=none", from, to, "--")
	if err != nil {
		return nil, err
	}
	var edits []Edit
	var blobs []string
	for len(records) > 1 {
		// ":oldmode newmode oldid newid status", the path, and for a move the new path.
		fields, edit := strings.Fields(records[0][1:]), Edit{OldPath: records[1], Path: records[1]}
		records = records[2:]
		switch fields[4][0] {
		case 'A':
			edit.OldPath = ""
		case 'D':
			edit.Path = ""
		case 'R':
			edit.Path, records = records[0], records[1:]
		}
		if edit.OldPath == AuditFile || edit.Path == AuditFile {
			continue
		}
		edits = append(edits, edit)
		blobs = append(blobs, regularFile(fields[0], fields[2]), regularFile(fields[1], fields[3]))
	}
	contents, err := o.git.read(ctx, "blob", blobs, MaxReadBytes)
	for i := range edits {
		edit := &edits[i]
		edit.Old, edit.New = contents[blobs[2*i]], contents[blobs[2*i+1]]
		if edit.OldPath != "" && edit.Old == nil || edit.Path != "" && edit.New == nil {
			edit.Old, edit.New, edit.Opaque = nil, nil, true
		}
	}
	return edits, err
}

func regularFile(mode, id string) string {
	if strings.HasPrefix(mode, "100") {
		return id
	}
	return ""
}

// ReadFiles returns those of a commit's or tree's files that exist and are within the limits.
func (o *Objects) ReadFiles(ctx context.Context, tree string, paths ...string) (map[string][]byte, error) {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = tree + ":" + path
	}
	contents, err := o.git.read(ctx, "blob", names, MaxReadBytes)
	files := map[string][]byte{}
	for i, path := range paths {
		if content := contents[names[i]]; content != nil {
			files[path] = content
		}
	}
	return files, err
}

// read returns the objects of a type. It asks for sizes first, so that nothing past the limits is ever held.
func (c client) read(ctx context.Context, kind string, names []string, room int) (map[string][]byte, error) {
	var asked []string
	for _, name := range names {
		if name != "" && !strings.ContainsAny(name, "\r\n") {
			asked = append(asked, name)
		}
	}
	if len(asked) == 0 {
		return nil, nil
	}
	out, err := c.pipe(ctx, strings.Join(asked, "\n")+"\n", "cat-file", "--buffer", "--batch-check=%(objecttype) %(objectsize)")
	if err != nil {
		return nil, err
	}
	var found []string
	sizes := map[string]int{}
	for i, line := range strings.Split(strings.TrimSuffix(out, "\n"), "\n") {
		_, repeated := sizes[asked[i]]
		if size, err := strconv.Atoi(strings.TrimPrefix(line, kind+" ")); err == nil && !repeated && (kind != "blob" || size <= MaxFileBytes) {
			found, sizes[asked[i]] = append(found, asked[i]), size
		}
	}
	// The smallest first, so that data cannot crowd out source.
	slices.SortStableFunc(found, func(a, b string) int { return sizes[a] - sizes[b] })
	wanted := slices.DeleteFunc(found, func(name string) bool { room -= sizes[name]; return room < 0 })
	if len(wanted) == 0 {
		return nil, nil
	}
	if out, err = c.pipe(ctx, strings.Join(wanted, "\n")+"\n", "cat-file", "--buffer", "--batch"); err != nil {
		return nil, err
	}
	contents := make(map[string][]byte, len(wanted))
	for _, name := range wanted {
		_, rest, _ := strings.Cut(out, "\n")
		if len(rest) <= sizes[name] {
			return nil, fmt.Errorf("git cat-file ended inside %s", name)
		}
		contents[name], out = append([]byte{}, rest[:sizes[name]]...), rest[sizes[name]+1:]
	}
	return contents, nil
}

// Containing lists the text files of a tree that hold any of the texts.
func (o *Objects) Containing(ctx context.Context, tree string, texts []string, pathspecs ...string) ([]string, error) {
	args := append([]string{"grep", "--no-color", "--no-recurse-submodules", "-z", "-l", "-F", "-f", "-", tree, "--"}, pathspecs...)
	out, err := o.git.pipe(ctx, strings.Join(texts, "\n")+"\n", args...)
	if isAbsent(err) {
		return nil, nil
	}
	var paths []string
	for record := range strings.SplitSeq(out, "\x00") {
		if path, found := strings.CutPrefix(record, tree+":"); found {
			paths = append(paths, path)
		}
	}
	return paths, err
}
