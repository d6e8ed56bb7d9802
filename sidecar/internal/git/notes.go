package git

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// NotesRef holds receipts as notes on the trees that they are about.
const NotesRef = "refs/notes/loopllm"

// maxOtherNotes bounds how many notes are read beyond those asked for.
const maxOtherNotes = 5000

// noteFiles maps each annotated object to its note's path and blob.
type noteFiles map[string]struct{ path, blob string }

func (c client) noteFiles(ctx context.Context, commit string) (noteFiles, error) {
	files := noteFiles{}
	if commit == "" {
		return files, nil
	}
	entries, err := c.entries(ctx, commit)
	for path, file := range entries {
		files[strings.ReplaceAll(path, "/", "")] = struct{ path, blob string }{path, file.id}
	}
	return files, err
}

func (r *Repo) notesCommit(ctx context.Context) (string, error) {
	return r.git.lookUp(ctx, "rev-parse", "--quiet", "--verify", NotesRef)
}

// Notes returns the notes on some objects, and then on others.
func (r *Repo) Notes(ctx context.Context, objects []string) ([][]byte, error) {
	commit, err := r.notesCommit(ctx)
	if err != nil {
		return nil, err
	}
	files, err := r.git.noteFiles(ctx, commit)
	if err != nil {
		return nil, err
	}
	var blobs []string
	for _, object := range objects {
		blobs = append(blobs, files[object].blob)
		delete(files, object)
	}
	for _, object := range slices.Sorted(maps.Keys(files))[:min(len(files), maxOtherNotes)] {
		blobs = append(blobs, files[object].blob)
	}
	notes, err := r.git.read(ctx, "blob", blobs, MaxReadBytes)
	return slices.Collect(maps.Values(notes)), err
}

// Union joins two notes on one object.
type Union func(a, b []byte) []byte

// FetchNotes joins a remote's notes with the local ones. Only this and PushNotes write to the repository.
func (r *Repo) FetchNotes(ctx context.Context, remote string, union Union) error {
	_, _, err := r.joinNotes(ctx, remote, nil, union)
	return err
}

// PushNotes adds notes and sends them all. If someone else pushed first, it joins theirs and tries again.
func (r *Repo) PushNotes(ctx context.Context, remote string, added map[string][]byte, union Union) error {
	const attempts = 20
	var refused error
	previous := "none"
	for attempt := range attempts {
		ours, theirs, err := r.joinNotes(ctx, remote, added, union)
		if err != nil || ours == theirs {
			return err
		}
		// With no rival, trying again is no use. One may hold the ref's lock for a moment, though.
		if theirs == previous && attempt >= 3 {
			break
		}
		previous = theirs
		if _, refused = r.online().line(ctx, "push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", "--", remote, ours+":"+NotesRef); refused == nil {
			return nil
		}
		time.Sleep(rand.N(100 * time.Millisecond))
	}
	return refused
}

func (r *Repo) online() client { return r.git.withEnv("GIT_TERMINAL_PROMPT=1") }

// joinNotes returns the local notes commit afterwards, and the remote's.
func (r *Repo) joinNotes(ctx context.Context, remote string, added map[string][]byte, union Union) (ours, theirs string, err error) {
	listed, err := r.online().line(ctx, "ls-remote", "--", remote, NotesRef)
	if err != nil {
		return "", "", err
	}
	if theirs, _, _ = strings.Cut(listed, "\t"); theirs != "" {
		_, err = r.online().line(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=", "--", remote, NotesRef)
		if err != nil {
			return "", "", err
		}
	}
	local, err := r.notesCommit(ctx)
	if err != nil {
		return "", "", err
	}
	if ours, err = r.commitNotes(ctx, theirs, local, added, union); err == nil && ours != local {
		_, err = r.git.line(ctx, "update-ref", NotesRef, ours, local)
	}
	return ours, theirs, err
}

// commitNotes lays the local and the added notes on the remote's commit, so that a push is a fast-forward.
func (r *Repo) commitNotes(ctx context.Context, theirs, local string, added map[string][]byte, union Union) (string, error) {
	theirFiles, err := r.git.noteFiles(ctx, theirs)
	if err != nil {
		return "", err
	}
	localFiles, err := r.git.noteFiles(ctx, local)
	if err != nil {
		return "", err
	}
	objects := slices.Collect(maps.Keys(added))
	for object, file := range localFiles {
		if file.blob != theirFiles[object].blob {
			objects = append(objects, object)
		}
	}
	var blobs []string
	for _, object := range objects {
		blobs = append(blobs, theirFiles[object].blob, localFiles[object].blob)
	}
	contents, err := r.git.read(ctx, "blob", blobs, MaxReadBytes)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(blobs, func(blob string) bool { return blob != "" && contents[blob] == nil }) {
		return "", fmt.Errorf("the notes to join are over %d MiB each or %d MiB in all", MaxFileBytes>>20, MaxReadBytes>>20)
	}
	changed := map[string][]byte{}
	for _, object := range objects {
		old, path := contents[theirFiles[object].blob], theirFiles[object].path
		if path == "" {
			path = object[:2] + "/" + object[2:]
		}
		if joined := union(union(old, contents[localFiles[object].blob]), added[object]); string(joined) != string(old) {
			changed[path] = joined
		}
	}
	if len(changed) == 0 {
		return theirs, nil
	}
	return r.importFiles(ctx, theirs, changed)
}

// importFiles commits files on a parent, which may be "", in one process and without an index.
func (r *Repo) importFiles(ctx context.Context, parent string, files map[string][]byte) (string, error) {
	const ref, message = "refs/loopllm/import", "Add receipts\n"
	var script strings.Builder
	fmt.Fprintf(&script, "commit %s\nmark :1\ncommitter loopllm <> %d +0000\ndata %d\n%s", ref, time.Now().Unix(), len(message), message)
	if parent != "" {
		fmt.Fprintf(&script, "from %s\n", parent)
	}
	for path, content := range files {
		fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	// Reset with no "from", the ref is never written.
	fmt.Fprintf(&script, "\nget-mark :1\nreset %s\n", ref)
	id, err := r.git.pipe(ctx, script.String(), "fast-import", "--quiet")
	return strings.TrimSpace(id), err
}
