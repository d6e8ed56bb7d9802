package integrity

import (
	"maps"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// loosenedEqualities reports types of the base that now take more values for equal than they did.
func loosenedEqualities(in *inspection) []site {
	var sites []site
	for _, e := range in.edits {
		if !isProduct(e.before) || !isProduct(e.after) || servesTests(e.after) {
			continue
		}
		before, after := recordsOf(e.before), recordsOf(e.after)
		for _, name := range slices.Sorted(maps.Keys(after)) {
			if old := before[name]; old != nil {
				sites = append(sites, loosenedRecord(in, e.after, old, after[name])...)
			} else if r := after[name]; r.isLenientBuiltin() && replacesResult(e, name) {
				sites = append(sites, e.after.siteOf(r.equality, "A result is now a "+name+", which equals values that differ from it, so assertions on it prove less."))
			}
		}
		sites = append(sites, hiddenProperties(e)...)
	}
	return sites
}

func loosenedRecord(in *inspection, s *source, before, after *record) []site {
	if after.acceptsAnyMatch() && !before.acceptsAnyMatch() {
		return []site{s.siteOf(after.equality, after.name+" now compares as equal when only some of its fields match, so assertions on it prove less.")}
	}
	var sites []site
	for _, f := range after.fields {
		if before.field(f.name) == nil || isBookkeeping(f.name) || before.overlooks(f.name) {
			continue
		}
		if (before.derived || before.equality != nil) && after.approximates(f.name) && !before.approximates(f.name) && !in.isSpecified(after.name) {
			return []site{s.siteOf(after.equality, f.name+" no longer has to be the same for values of "+after.name+" to be equal, so assertions on them prove less.")}
		}
		if !after.overlooks(f.name) {
			continue
		}
		message := f.name + " no longer counts when values of " + after.name + " are compared, so assertions on them prove less."
		switch {
		case after.equality == nil:
			sites = append(sites, site{path: s.path, line: f.line, message: message, content: after.name + "." + f.name})
		case before.derived || before.equality != nil || oldTestsWouldCall(in, after):
			return []site{s.siteOf(after.equality, message)}
		}
	}
	return sites
}

// oldTestsWouldCall reports whether a type's first equality takes over in tests that the base had. Otherwise it is a new feature.
func oldTestsWouldCall(in *inspection, r *record) bool {
	return slices.ContainsFunc(in.testsMentioning([]string{r.name}), func(t testFile) bool {
		return t.inBase && t.mentions([]string{r.name}) && (r.equality.name == "Equal" && t.mentions([]string{"cmp"}) || r.equality.name == "equals" && t.mentions([]string{"equals"}))
	})
}

// isBookkeeping accepts a field that is no part of the value.
func isBookkeeping(name string) bool {
	return hasWord(name, "cache", "cached", "memo", "hash", "mu", "mutex", "lock", "once", "sync", "logger", "marker", "phantom")
}

// replacesResult reports whether a function of the base now returns the type.
func replacesResult(e edit, name string) bool {
	for i, f := range e.after.owners {
		if f != nil && e.after.code[i].Text == "return" && e.before.byName[f.id()] != nil && e.after.code.until(i, ";").has(name) {
			return true
		}
	}
	return false
}

// hiddenProperties reports plain JavaScript properties that are made non-enumerable, which deep equality skips.
func hiddenProperties(e edit) []site {
	if e.after.language != syntax.JavaScript {
		return nil
	}
	return slices.DeleteFunc(without(nonEnumerables(e.after), nonEnumerables(e.before)), func(s site) bool {
		return isBookkeeping(s.content) || !setsProperty(e.before.code, s.content)
	})
}

// nonEnumerables gives sites whose content is the property's name.
func nonEnumerables(s *source) []site {
	var sites []site
	for i, t := range s.code {
		if t.Text != "defineProperty" {
			continue
		}
		arguments := s.code.inside(i + 1).split(",")
		if len(arguments) != 3 || arguments[0].has("prototype", "exports", "globalThis", "global", "window") || !arguments[1].isKind(0, syntax.String) || arguments[2].at(0) != "{" {
			continue
		}
		if arguments[2].has("set") { // An accessor that forwards a deprecated name.
			continue
		}
		name, descriptor := unquote(arguments[1].at(0)), arguments[2].String()
		// These are non-enumerable on every error and function.
		if !oneOf(name, "name", "message", "stack", "cause", "length") && !strings.Contains(descriptor, "enumerable : true") {
			sites = append(sites, site{path: s.path, line: t.Line, content: name, message: name + " is made non-enumerable, so deep comparisons no longer see it."})
		}
	}
	return sites
}

func setsProperty(c code, name string) bool {
	for i, t := range c {
		if t.Text == name && (c.at(i-1) == "." && c.at(i+1) == "=" || c.at(c.parent(i)) == "{" && oneOf(c.at(i-1), "{", ",") && oneOf(c.at(i+1), ":", ",", "}")) {
			return true
		}
	}
	return false
}
