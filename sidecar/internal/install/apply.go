package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/document"
)

// outcome is what became of one file.
type outcome struct {
	schema.FileChange
	// found means that it had an entry of ours, or under our name.
	found   bool
	warning string
}

// apply edits the file that the entries share. It starts again if the host writes it meanwhile.
func (r *run) apply(h host, entries []entry) outcome {
	const attempts = 5
	var result outcome
	err := document.ErrChanged
	for try := 0; try < attempts && errors.Is(err, document.ErrChanged); try++ {
		result, err = r.attempt(h, entries)
	}
	result.Path, result.Holds = entries[0].path, holdsOf(entries)
	if err != nil {
		result.Action, result.Reason, result.Diff = schema.FileFailed, err.Error(), ""
	}
	return result
}

func (r *run) attempt(h host, entries []entry) (outcome, error) {
	target := entries[0].config
	file, err := r.read(target.path)
	if err != nil {
		return outcome{found: r.ledger.Files[file.Path] != nil}, err
	}
	d := &edit{host: h.name, text: file.Text, record: r.ledger.draft(file.Path), force: r.Force}
	recorded := d.record.Origins != nil
	if file.Text == "" {
		d.record = &record{Created: !file.Exists}
	}
	if err := r.change(d, file.Path, entries); err != nil {
		return outcome{found: recorded || strings.Contains(file.Text, program)}, err
	}

	result := outcome{found: d.found, warning: unreadable(h, target, file)}
	result.Reason = strings.Join(slices.Compact(d.kept), "; ")
	switch {
	case d.text == file.Text && len(d.kept) > 0:
		result.Action = schema.FileKept
	case d.text == file.Text:
		result.Action = schema.FileUnchanged
	case !file.Exists:
		result.Action = schema.FileCreated
	case d.text == "" && (d.record.Created || !recorded && !isLink(target.path)):
		result.Action = schema.FileRemoved
	default:
		result.Action = schema.FileUpdated
	}
	if d.text != file.Text {
		if r.DryRun {
			result.Diff = diff(target, file.Text, d.text, d.ours)
		}
		if err := r.write(target, file, d.text, result.Action); err != nil {
			return result, err
		}
	}
	r.ledger.keep(file.Path, d.record)
	for _, e := range entries {
		r.settled[file.Path+"\x00"+e.id()] = true
	}
	return result, nil
}

func (r *run) change(d *edit, path string, entries []entry) (err error) {
	for _, e := range entries {
		switch {
		case r.undo:
			err = d.uninstall(e)
		// Two hosts whose files are linked would otherwise overwrite each other on every run.
		case r.settled[path+"\x00"+e.id()] && d.record.find(e.id()) != nil:
			d.own(e)
		default:
			err = d.install(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) read(path string) (document.File, error) {
	file, err := document.Read(path)
	if planned, ok := r.planned[file.Path]; ok {
		return planned, nil
	}
	return file, err
}

func (r *run) write(target config, file document.File, text string, action schema.FileAction) error {
	switch dir := filepath.Dir(file.Path); {
	case r.DryRun:
		if err := file.Writable(); err != nil {
			return err
		}
		file.Text, file.Exists = text, action != schema.FileRemoved
		r.planned[file.Path] = file
		return nil
	case action == schema.FileRemoved:
		defer r.ledger.removeFolders(dir)
		// Without a record, a folder that only held a file with our name is taken for ours.
		if r.ledger.Files[file.Path] == nil && strings.HasPrefix(filepath.Base(file.Path), program) {
			defer os.Remove(dir)
		}
		return file.Delete()
	case action == schema.FileUpdated:
		return file.Write(text)
	case target.committed:
		return r.create(file, text, 0o755)
	default:
		return r.create(file, text, 0o700)
	}
}

func (r *run) create(file document.File, text string, folderMode fs.FileMode) error {
	if err := r.ledger.makeFolder(filepath.Dir(file.Path), folderMode); err != nil {
		return err
	}
	if err := file.Write(text); err != nil {
		return err
	}
	return os.Chmod(file.Path, folderMode&^0o111)
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// unreadable says what keeps a host from reading a file that we can read.
func unreadable(h host, target config, file document.File) string {
	switch {
	case file.UTF16:
		return "Save " + target.path + " as UTF-8: it is UTF-16, which " + h.title + " may not read."
	case target.strict && !(document.JSON{}).IsStandard(file.Text):
		return "Take the comments and trailing commas out of " + target.path + ": " + h.title + " does not read it with them."
	}
	return ""
}
