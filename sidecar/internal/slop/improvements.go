package slop

import (
	"slices"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/plain"
)

// improvements are measured on both sides, so a change gets no credit for what it only moves.
func improvements(files []*changeset.File) []string {
	var tests, docs, shrinkage, branches, debugging, notes int
	for _, f := range files {
		if f.AddsTests() && f.Added > f.Removed {
			tests++
		}
		if f.Kind == changeset.Docs && f.Added > 0 {
			docs++
		}
		if f.Kind == changeset.Source {
			shrinkage += f.Removed - f.Added
			branches += countBranches(f.Before) - countBranches(f.After)
			debugging += len(changedCalls(f.Before)) - len(changedCalls(f.After))
			notes += countNotes(f.Before) - countNotes(f.After)
		}
	}
	list := []string{}
	for _, each := range []struct {
		count      int
		verb, noun string
	}{
		{tests, "adds to the tests in", "file"},
		{docs, "updates the documentation in", "file"},
		{len(copies(files, after, before)), "removes", "duplicated block"},
		{branches, "leaves the code simpler by", "condition"},
		{shrinkage, "shortens the source by", "line"},
		{debugging, "removes", "print or debugger call"},
		{notes, "clears", "TODO note"},
	} {
		if each.count > 0 {
			list = append(list, each.verb+" "+plain.Count(each.count, each.noun))
		}
	}
	return list
}

func countBranches(v *changeset.Version) (count int) {
	for _, token := range v.Code() {
		if v.Changed(token.Line) && slices.Contains([]string{"if", "elif", "for", "while", "case", "catch", "except"}, token.Text) {
			count++
		}
	}
	return count
}

func countNotes(v *changeset.Version) (count int) {
	for _, line := range v.ChangedLines() {
		if changeset.ContainsAny(line, "TODO", "FIXME") {
			count++
		}
	}
	return count
}
