package install

import (
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/document"
)

// Uninstall takes out what Run put in, for the user and in this project.
func Uninstall(options Options) (schema.InstallReport, error) {
	r, err := newRun(options)
	if err != nil {
		return schema.InstallReport{}, err
	}
	r.undo = true
	hosts := slices.DeleteFunc(slices.Clone(r.hosts), func(h host) bool { return !r.covers(h) })
	report, err := r.each(hosts, r.uninstall)
	return withoutHandovers(report), err
}

func (r *run) uninstall(h host) schema.HostChange {
	change := schema.HostChange{Host: h.name, Title: h.title, Files: []schema.FileChange{}, Next: []string{}}
	for _, entries := range byFile(r.removable(h)) {
		result := r.apply(h, entries)
		if result.found || result.Action == schema.FileFailed && r.names(h) {
			change.Files = append(change.Files, result.FileChange)
		}
		if result.Action == schema.FileUpdated || result.Action == schema.FileRemoved {
			change.Next = []string{"Restart " + h.title + "."}
		}
	}
	return change
}

// removable lists every entry that an install may have left, the latest first.
func (r *run) removable(h host) []entry {
	var entries []entry
	othersStay := false
	for _, file := range h.allServers() {
		names := r.installedNames(h, file)
		if r.Name != "" {
			othersStay = othersStay || slices.ContainsFunc(names, func(name string) bool { return name != r.Name })
			names = nil
		}
		if !slices.Contains(names, r.serverName()) {
			names = append(names, r.serverName())
		}
		for _, name := range names {
			entries = append(entries, file.entry(name, r.launch()))
		}
	}
	if !othersStay {
		for _, hook := range h.hooks.entries(r.launch()) {
			hook.sharedWith = r.staying(hook.path)
			entries = append(entries, hook)
		}
		for _, file := range slices.Concat(h.userRules, h.projectRules) {
			entries = append(entries, file.entry())
		}
	}
	// What a teammate committed goes only when the host is named.
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		return e.committed && (r.UserScope || !r.names(h) && r.recordOf(e.path) == nil)
	})
	slices.Reverse(entries)
	return entries
}

// staying names the hosts that read a hook file, have our server, and are not part of this run.
func (r *run) staying(hooks string) []string {
	var names []string
	for _, h := range r.hosts {
		if !r.covers(h) && h.hooks != nil && h.hooks.path == hooks && r.inspect(h).Installed {
			names = append(names, h.name)
		}
	}
	return names
}

func (r *run) recordOf(path string) *record { return r.ledger.Files[document.Resolve(path)] }

// installedNames are the servers that the ledger has for a host in one file.
func (r *run) installedNames(h host, file serverFile) []string {
	var names []string
	if record := r.recordOf(file.path); record != nil {
		for _, each := range record.Entries {
			if name, isServer := strings.CutPrefix(each.ID, file.key+"."); isServer && slices.Contains(each.Hosts, h.name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// withoutHandovers reports a shared file that was kept for a host later in the same run as what became of it.
func withoutHandovers(report schema.InstallReport) schema.InstallReport {
	last := map[string]schema.FileChange{}
	for _, h := range slices.Backward(report.Hosts) {
		for i, file := range h.Files {
			later, shared := last[document.Resolve(file.Path)]
			if !shared {
				last[document.Resolve(file.Path)] = file
			} else if file.Action == schema.FileKept {
				h.Files[i].Action, h.Files[i].Reason = later.Action, later.Reason
			}
		}
	}
	return report
}
