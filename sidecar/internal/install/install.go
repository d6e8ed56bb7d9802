// Package install puts our server, hooks and rules into agent hosts' files, and takes them out again.
package install

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/document"
)

// run is one install, uninstall or look at the hosts.
type run struct {
	Options
	undo   bool
	hosts  []host
	ledger *ledger
	// planned holds the files as a dry run would have left them.
	planned map[string]document.File
	// settled holds the entries that an earlier host of this run has dealt with.
	settled map[string]bool
}

func newRun(options Options) (*run, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	m, err := thisMachine(options.Place.Root)
	if err != nil {
		return nil, err
	}
	return &run{
		Options: options, hosts: hosts(m), ledger: readLedger(options.Place.Home),
		planned: map[string]document.File{}, settled: map[string]bool{},
	}, nil
}

// Run sets hosts up. A file that cannot be edited is in the report as failed, and is no error.
func Run(options Options) (schema.InstallReport, error) {
	r, err := newRun(options)
	if err != nil {
		return schema.InstallReport{}, err
	}
	return r.each(r.chosen(), r.install)
}

// chosen is settled before anything is written, since one host's files can lie in another's folder.
func (r *run) chosen() []host {
	return slices.DeleteFunc(slices.Clone(r.hosts), func(h host) bool {
		return !r.covers(h) || !r.names(h) && !r.present(h)
	})
}

// present does not count a folder that we made for another host.
func (r *run) present(h host) bool {
	return slices.ContainsFunc(h.signs, func(sign string) bool {
		resolved, err := filepath.EvalSymlinks(sign)
		return err == nil && !r.ledger.madeAll(resolved)
	}) || slices.ContainsFunc(h.servers, func(file serverFile) bool { return exists(file.path) })
}

func (r *run) each(hosts []host, work func(host) schema.HostChange) (schema.InstallReport, error) {
	report := schema.InstallReport{DryRun: r.DryRun, Hosts: []schema.HostChange{}}
	if !r.DryRun && len(hosts) > 0 {
		lock, err := lockLedger(r.Place.Home)
		if err != nil {
			return report, err
		}
		defer lock.Close()
		r.ledger = readLedger(r.Place.Home)
	}
	for _, h := range hosts {
		if change := work(h); len(change.Files) > 0 || r.names(h) {
			report.Hosts = append(report.Hosts, change)
		}
		if !r.DryRun {
			if err := r.ledger.save(); err != nil {
				return report, errors.Join(errors.New("cannot keep the record of this install"), err)
			}
		}
	}
	return report, nil
}

// wanted lists the entries that the options ask for.
func (r *run) wanted(h host) []entry {
	inProject := r.names(h) && !r.UserScope
	servers := h.servers
	if inProject && h.projectServers != nil {
		servers = []serverFile{*h.projectServers}
	}
	if h.name == r.Editor || h.hasExtension() && !r.names(h) {
		servers = nil
	}
	var entries []entry
	for _, file := range servers {
		entries = append(entries, file.entry(r.serverName(), r.launch()))
	}
	if !r.NoHooks {
		entries = append(entries, h.hooks.entries(r.launch())...)
	}
	rules := h.userRules
	if inProject && (r.Place.Repo != nil || rules == nil || h.projectServers != nil) {
		rules = h.projectRules
	}
	if r.Rules && rules != nil {
		entries = append(entries, inForce(rules).entry())
	}
	return entries
}

func byFile(entries []entry) [][]entry {
	var files [][]entry
	for _, e := range entries {
		at := slices.IndexFunc(files, func(file []entry) bool { return file[0].path == e.path })
		if at < 0 {
			at, files = len(files), append(files, nil)
		}
		files[at] = append(files[at], e)
	}
	return files
}

func (r *run) install(h host) schema.HostChange {
	change := schema.HostChange{Host: h.name, Title: h.title, Files: []schema.FileChange{}, Next: []string{}}
	var steps []string
	var holds []string
	changed := false
	for _, entries := range byFile(r.wanted(h)) {
		result := r.apply(h, entries)
		change.Files = append(change.Files, result.FileChange)
		holds = append(holds, result.Holds...)
		steps = append(steps, result.warning)
		if result.Action == schema.FileCreated || result.Action == schema.FileUpdated {
			changed = true
			steps = append(steps, afterWriting(h, entries)...)
		}
	}
	if changed {
		steps = append(slices.Insert(steps, 0, h.reload), h.limit)
	}
	if r.Rules && h.projectRules != nil && !slices.Contains(holds, holdsRules) {
		steps = append(steps, h.title+" has no rules file for a user: run `loopllm install-mcp --ide "+h.name+" --rules` in each repository.")
	}
	change.Next = append(change.Next, slices.DeleteFunc(steps, func(step string) bool { return step == "" })...)
	return change
}

func afterWriting(h host, entries []entry) []string {
	var steps []string
	if slices.ContainsFunc(entries, func(e entry) bool { return e.holds == holdsHooks }) {
		steps = append(steps, h.approveHooks)
	}
	if first := entries[0]; first.holds == holdsServer && first.committed {
		steps = append(steps, "Approve the project's server when it asks, and commit "+filepath.Base(first.path)+" to share it.")
		if _, err := exec.LookPath(program); err != nil {
			steps = append(steps, "Put loopllm on PATH: the project's entry names no folder, so that it works for everyone.")
		}
	}
	return steps
}

// Print returns what Run would add to each file, for a person to merge. It writes nothing.
func Print(options Options) (schema.InstallReport, error) {
	options.DryRun = true
	r, err := newRun(options)
	if err != nil {
		return schema.InstallReport{}, err
	}
	hosts := r.chosen()
	if len(hosts) == 0 {
		hosts = r.hosts
	}
	return r.each(hosts, func(h host) schema.HostChange {
		change := schema.HostChange{Host: h.name, Title: h.title, Next: []string{}}
		for _, entries := range byFile(r.wanted(h)) {
			d := &edit{record: &record{}}
			file := schema.FileChange{Path: entries[0].path, Holds: holdsOf(entries), Action: schema.FileUnchanged}
			if err := r.change(d, "", entries); err != nil {
				file.Action, file.Reason = schema.FileFailed, err.Error()
			}
			file.Content = strings.TrimSpace(d.text)
			change.Files = append(change.Files, file)
		}
		return change
	})
}

func holdsOf(entries []entry) []string {
	var holds []string
	for _, e := range entries {
		holds = append(holds, e.holds)
	}
	return slices.Compact(holds)
}
