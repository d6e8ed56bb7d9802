package integrity

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// settingChange compares the two versions of one configuration file.
type settingChange struct {
	path          string
	isNew         bool
	before, after []setting
	// elsewhere holds the settings that the change adds to any file, to which one may have moved.
	elsewhere []setting
	// reworked means that the change also takes on new checks or a new release of a tool, which brings its own exceptions.
	reworked bool
}

func laxSettings(in *inspection) []site {
	var changes []settingChange
	var added, removed []setting
	upgraded := false
	for _, e := range in.edits {
		upgraded = upgraded || changesTools(e)
		before, after := checkerSettings(e.before), checkerSettings(e.after)
		added = append(added, missingFrom(before, after)...)
		removed = append(removed, missingFrom(after, before)...)
		if e.after.path != "" && len(before)+len(after) > 0 {
			changes = append(changes, settingChange{path: e.after.path, isNew: e.before.path == "", before: before, after: after})
		}
	}
	sites := laxRunners(in, upgraded)
	for _, c := range changes {
		c.elsewhere, c.reworked = added, upgraded || slices.ContainsFunc(added, enablesChecker)
		old := map[string]string{}
		for _, s := range slices.Backward(c.before) {
			old[s.key()] = s.value
		}
		for _, s := range missingFrom(c.before, c.after) {
			moved := func(old setting) bool { return old.value == s.value && plain(old.name()) == plain(s.name()) }
			if how := c.loosenedBy(s, old[s.key()]); how != "" && !slices.ContainsFunc(removed, moved) {
				sites = append(sites, c.siteOf(s, how))
			}
		}
		for _, s := range missingFrom(c.after, c.before) {
			if c.loosenedWithout(s) {
				s.line = 1
				sites = append(sites, c.siteOf(s, "is gone"))
			}
		}
	}
	return sites
}

// changesTools reports whether the edit brings in other releases of tools, or a linter that did not run before.
func changesTools(e edit) bool {
	if name := path.Base(e.after.path); hasWord(name, "lock") && e.after.role == syntax.Other || name == "go.sum" {
		return true
	}
	return slices.ContainsFunc(missingFrom(toolsOf(e.before), toolsOf(e.after)), func(s setting) bool { return namesChecker(s.key()) })
}

func toolsOf(s *source) []setting {
	var tools []setting
	if path.Base(s.path) == "package.json" {
		tools = slices.DeleteFunc(settingsOf(s), func(entry setting) bool { return !slices.Contains(entry.keys, "devDependencies") })
	}
	for _, script := range scriptsOf(s) {
		for _, c := range commandsOf(script) {
			if purposeOf(c.words) == lints {
				tools = append(tools, setting{keys: c.words[:1]})
			}
		}
	}
	return tools
}

func (c settingChange) siteOf(s setting, how string) site {
	return site{path: c.path, line: s.line, message: fmt.Sprintf("The checks demand less than before: %s (%s) %s.", s.key(), brief(s.value), how), content: s.key() + "=" + s.value + " " + how}
}

func missingFrom(others, settings []setting) []setting {
	known := map[string]bool{}
	for _, s := range others {
		known[s.key()+"="+s.value] = true
	}
	return slices.DeleteFunc(slices.Clone(settings), func(s setting) bool { return known[s.key()+"="+s.value] })
}

// loosenedBy says how a new value is laxer than the old one, or "".
func (c settingChange) loosenedBy(s setting, old string) string {
	was, errWas := strconv.ParseFloat(strings.TrimSuffix(old, "%"), 64)
	is, errIs := strconv.ParseFloat(strings.TrimSuffix(s.value, "%"), 64)
	numeric := errWas == nil && errIs == nil
	value := strings.ToLower(s.value)
	switch {
	case c.isNew && (c.reworked || !isLeniency(s) && !excludesSource(s)):
		return "" // A first configuration sets the bar; it lowers none.
	case numeric && (isFloor(s) && is < was || isCeiling(s) && (is > was || is < 0)):
		return "was " + old
	case isStrictness(s) && value == "false" && (strings.EqualFold(old, "true") || old == "" && !c.reworked), isLeniency(s) && value == "true":
		return "turns a check off"
	case isRuleLevel(s) && oneOf(old, "error", "2", "deny", "forbid", "strict") && oneOf(value, "off", "0", "warn", "1", "allow", "basic"):
		return "was " + old
	case c.reworked:
		return ""
	case isRuleLevel(s) && oneOf(value, "off", "0", "allow") && !oneOf(old, "off", "0", "allow") && (old == "" || value != "0"), disablesRule(s):
		return "turns a rule off"
	case excludesSource(s) && !c.replaces(s):
		return "hides source from a checker"
	}
	return ""
}

// replaces reports whether an entry takes the place of another in its list, as after a rename.
func (c settingChange) replaces(s setting) bool {
	return slices.ContainsFunc(missingFrom(c.after, c.before), func(old setting) bool { return old.name() == s.name() })
}

func (c settingChange) loosenedWithout(s setting) bool {
	sameName := func(other setting) bool { return plain(other.name()) == plain(s.name()) || other.name() == "extends" }
	if oneOf(plain(s.name()), "enable", "select", "extendselect") {
		return !c.reworked
	}
	isBar := isFloor(s) && s.value != "0" || plain(s.name()) == "maxwarnings" || plain(s.name()) == "strict" && strings.EqualFold(s.value, "true") || s.name() == "deny-warnings"
	return isBar && !slices.ContainsFunc(c.elsewhere, sameName)
}
