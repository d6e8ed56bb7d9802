package install

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/document"
	"loopllm/sidecar/internal/project"
)

// edit is the work on one file for one host, in memory.
type edit struct {
	host   string
	text   string
	record *record
	force  bool
	// kept says why entries were left as they are.
	kept []string
	// found means that the file had one of the entries.
	found bool
	// ours are the values that a diff may show.
	ours []document.Value
}

// look finds an entry, and whether it is as we wrote it.
func (d *edit) look(e *entry) (current *document.Entry, untouched bool, err error) {
	recorded := d.record.find(e.id())
	if match := e.slot.Match; match != nil && recorded != nil {
		e.slot.Match = func(value document.Value) bool { return match(value) || value.Equal(recorded.Value) }
	}
	if current, err = e.format.Get(d.text, e.slot); current == nil {
		return nil, false, err
	}
	if recorded != nil {
		untouched = current.Value.Equal(recorded.Value)
	} else {
		untouched = e.shaped(current.Value)
	}
	if untouched {
		d.ours = append(d.ours, current.Value)
	}
	return current, untouched && !current.Commented, nil
}

func (d *edit) install(e entry) error {
	if e.refusal != nil {
		return e.refusal
	}
	current, untouched, err := d.look(&e)
	if err != nil {
		return err
	}
	d.ours = append(d.ours, e.value)
	var replaced *document.Former
	switch {
	case current == nil:
		err = d.add(e)
	case current.Value.Equal(e.value):
	case untouched:
		d.text, _, err = e.format.Replace(d.text, e.slot, e.value)
	case d.force:
		replaced = &document.Former{}
		d.text, *replaced, err = e.format.Replace(d.text, e.slot, e.value)
	case e.holds == holdsServer && isPythonTool(commandOf(current.Value)):
		d.kept = append(d.kept, e.label+" starts the Python loopllm; run again with --force to replace it")
		return nil
	default:
		d.kept = append(d.kept, e.label+" was written or edited by hand; --force replaces it")
		return nil
	}
	recorded := d.own(e)
	recorded.Value = e.value
	if replaced != nil || current == nil {
		recorded.Replaced = replaced
	}
	return err
}

// own notes that the host uses an entry.
func (d *edit) own(e entry) *written {
	recorded := d.record.find(e.id())
	if recorded == nil {
		recorded = &written{ID: e.id()}
		d.record.Entries = append(d.record.Entries, recorded)
	}
	if !slices.Contains(recorded.Hosts, d.host) {
		recorded.Hosts = append(recorded.Hosts, d.host)
	}
	return recorded
}

func versionSlot() document.Slot { return document.Slot{Path: []string{"version"}} }

func (d *edit) add(e entry) (err error) {
	if d.record.Origins == nil {
		d.record.Origins = document.Origins{}
	}
	if e.versioned {
		if version, _ := e.format.Get(d.text, versionSlot()); version == nil {
			d.record.Versioned = d.hooksDigest(e)
			if d.text, err = e.format.Add(d.text, versionSlot(), "1", d.record.Origins); err != nil {
				return err
			}
		}
	}
	d.text, err = e.format.Add(d.text, e.slot, e.value, d.record.Origins)
	return err
}

func (d *edit) hooksDigest(e entry) string {
	if hooks, _ := e.format.Get(d.text, document.Slot{Path: e.slot.Path[:1]}); hooks != nil {
		return project.Key(string(hooks.Value))
	}
	return project.Key("")
}

func (d *edit) uninstall(e entry) error {
	current, untouched, err := d.look(&e)
	if current == nil {
		d.record.forget(e.id())
		return err
	}
	recorded := d.record.find(e.id())
	others, mine := e.sharedWith, true
	if recorded != nil {
		mine = slices.Contains(recorded.Hosts, d.host)
		recorded.Hosts = slices.DeleteFunc(recorded.Hosts, func(host string) bool { return host == d.host })
		others = recorded.Hosts
	}
	d.found = d.found || mine || len(others) == 0
	switch {
	case len(others) > 0:
		d.kept = append(d.kept, "still in use by "+strings.Join(others, " and "))
		return nil
	case !untouched:
		d.kept = append(d.kept, e.label+" was written or edited by hand, so it is yours to remove")
		return nil
	case recorded != nil && recorded.Replaced != nil:
		d.text, err = e.format.Restore(d.text, e.slot, *recorded.Replaced)
	default:
		d.text, err = e.format.Remove(d.text, e.slot, d.record.Origins)
	}
	d.record.forget(e.id())
	if err == nil && e.versioned {
		return d.removeVersion(e)
	}
	return err
}

// removeVersion leaves the version to hooks that the user has added since.
func (d *edit) removeVersion(e entry) error {
	hooks := d.hooksDigest(e)
	if hooks != d.record.Versioned && (d.record.Origins != nil || hooks != project.Key("")) {
		return nil
	}
	version, err := e.format.Get(d.text, versionSlot())
	if version != nil && version.Value == "1" {
		d.text, err = e.format.Remove(d.text, versionSlot(), d.record.Origins)
	}
	return err
}
