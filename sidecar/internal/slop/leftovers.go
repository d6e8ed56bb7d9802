package slop

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/integrity"
	"loopllm/sidecar/internal/syntax"
)

func conflictMarkers(files []*changeset.File) (sites []site) {
	for _, f := range files {
		if f.Kind == changeset.Fixture || f.Kind == changeset.Vendored || !f.After.ChangedHolds("<<<<<<< ", ">>>>>>> ") {
			continue
		}
		quoted := quotedLines(f)
		for number, line := range f.After.ChangedLines() {
			if (strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ")) && !quoted[number] {
				sites = append(sites, site{f.Path, number, "A merge left its conflict marker here."})
				break
			}
		}
	}
	return sites
}

// quotedLines lie in a page's code blocks, or inside a string.
func quotedLines(f *changeset.File) map[int]bool {
	quoted := map[int]bool{}
	if f.Kind == changeset.Docs {
		for i, line := range f.After.Lines {
			line = strings.TrimSpace(line)
			quoted[i+1] = quoted[i] != (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"))
		}
	} else if f.After.Language != "" {
		for _, token := range slices.Concat(f.After.Code(), f.After.InlineTests()) {
			for n := range strings.Count(token.Text, "\n") {
				quoted[token.Line+n+1] = true
			}
		}
	}
	return quoted
}

func placeholders(files []*changeset.File) (sites []site) {
	var suspects []syntax.Edit
	for _, f := range files {
		// The rule reads whole files, which is slow, so it gets only those that could matter.
		if f.Kind == changeset.Source && (admits(f.After) || admits(f.Before)) {
			suspects = append(suspects, f.Edit)
			sites = append(sites, elisions(f)...)
		}
	}
	for _, hit := range integrity.Inspect(integrity.Change{Edits: suspects}, func(rule string) bool { return rule == "placeholder" }) {
		sites = append(sites, site{hit.Path, hit.Line, hit.Message})
	}
	return sites
}

func admits(v *changeset.Version) bool {
	for _, line := range v.ChangedLines() {
		if changeset.ContainsAny(strings.ToLower(line), "todo", "fixme", "xxx", "wip", "tbd", "implement", "stub", "placeholder",
			"for now", "hardcoded", "hard-coded", "canned", "dummy", " code", "rest of", " here") {
			return true
		}
	}
	return false
}

// elisions finds the comments that a model writes in place of code.
func elisions(f *changeset.File) (sites []site) {
	for _, comment := range f.After.Comments() {
		text := strings.ToLower(strings.Trim(comment.Text, "/#* \t\r"))
		bare := strings.Trim(text, ".…() ")
		elides := bare != text && changeset.ContainsAny(bare, "existing code", "rest of the", "rest of code", "code unchanged", "previous code") &&
			(strings.HasPrefix(text, "...") || strings.HasPrefix(text, "…"))
		invites := slices.Contains([]string{"your code here", "your code goes here", "add your code here", "implementation goes here", "add logic here"}, bare)
		if f.After.Changed(comment.Line) && len(text) < 80 && (elides || invites) {
			sites = append(sites, site{f.Path, comment.Line, "A comment stands where code should be."})
		}
	}
	return sites
}

func strayFiles(files []*changeset.File) (sites []site) {
	folders := map[string]bool{}
	for _, f := range files {
		if f.OldPath != "" || f.Kind == changeset.Fixture || syntax.InFolder(f.Path, "test", "tests", "vendor") {
			continue
		}
		name, where := path.Base(f.Path), f.Path
		stray := slices.Contains([]string{".orig", ".rej", ".bak", ".swp", ".swo", ".pyc"}, path.Ext(name)) || strings.HasSuffix(name, "~") ||
			slices.Contains([]string{".DS_Store", "Thumbs.db", "npm-debug.log", "yarn-error.log", "debug.log", "nohup.out"}, name)
		for _, folder := range []string{"node_modules", "__pycache__", ".venv", ".pytest_cache"} {
			if above, _, inside := strings.Cut("/"+f.Path, "/"+folder+"/"); inside {
				stray, where = true, (above + "/" + folder)[1:]
				break
			}
		}
		if stray && !folders[where] {
			folders[where] = true
			sites = append(sites, site{where, 0, "An editor, a merge or a tool left this behind."})
		}
	}
	return sites
}
