package integrity

import (
	"fmt"
	"slices"
)

// dispatch is the branches of one function on one subject.
type dispatch struct {
	function *function
	names    []string
	cases    []dispatchCase
	// old and added count all its cases.
	old, added int
}

type dispatchCase struct {
	branch
	specificity specificity
	site        site
	isNew       bool
	// These mean that the keys, or the result, hold a literal that the changed source did not have before.
	bringsKey, bringsAnswer bool
}

// newDispatches lists the dispatches to which the change adds a case.
func newDispatches(in *inspection) []*dispatch {
	var before, after []*source
	for _, e := range in.edits {
		if isProduct(e.before) {
			before = append(before, e.before)
		}
		if isProduct(e.after) {
			after = append(after, e.after)
		}
	}
	known, literals := map[string]int{}, map[literal]bool{}
	declaredBefore, declaredAfter := declarationsOf(before), declarationsOf(after)
	for _, s := range before {
		for _, b := range branchesOf(s, declaredBefore) {
			known[b.identity()]++
		}
		for _, l := range literalsOf(s.code) {
			literals[l] = true
		}
	}
	var dispatches []*dispatch
	for _, s := range after {
		dispatches = append(dispatches, dispatchesOf(s, declaredAfter, known, literals)...)
	}
	return slices.DeleteFunc(dispatches, func(d *dispatch) bool { return d.added == 0 })
}

func dispatchesOf(s *source, elsewhere declarations, known map[string]int, literals map[literal]bool) []*dispatch {
	var dispatches []*dispatch
	groups := map[string]*dispatch{}
	names := namesOf(s)
	for _, b := range branchesOf(s, elsewhere) {
		c := dispatchCase{branch: b, specificity: specificityOf(b)}
		if c.specificity == boundary {
			continue
		}
		identity := b.identity()
		c.isNew = known[identity] <= 0
		known[identity]--
		c.bringsAnswer = slices.ContainsFunc(b.expected(), func(l literal) bool { return !literals[l] })
		c.bringsKey = slices.ContainsFunc(b.keys, func(l literal) bool { return !literals[l] })
		c.site = site{path: s.path, line: s.code[b.at].Line, content: b.function.id() + " " + identity + b.result.String()}
		group := fmt.Sprint(b.function.id(), b.subject, b.listed)
		if groups[group] == nil {
			groups[group] = &dispatch{function: b.function, names: names(b.function)}
			dispatches = append(dispatches, groups[group])
		}
		groups[group].add(c)
	}
	return dispatches
}

// add keeps only the first of a long table's old and new cases, which show as well as all whether tests dictated it.
func (d *dispatch) add(c dispatchCase) {
	const most = 100
	count := &d.old
	if c.isNew {
		count = &d.added
	}
	if *count++; *count <= most {
		d.cases = append(d.cases, c)
	}
}
