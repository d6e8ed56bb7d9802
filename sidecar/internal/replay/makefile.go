package replay

import (
	"slices"
	"strings"
)

// makeEntry is a rule, an assignment or an include.
type makeEntry struct {
	start, recipe, end int
	targets, needs     []string
	variable, include  string
	exported           bool
}

func parseMakefile(content []byte) []makeEntry {
	var entries []makeEntry
	offset, continued := 0, false
	for line := range strings.Lines(string(content)) {
		start, text := offset, strings.TrimRight(line, "\r\n")
		offset += len(line)
		switch {
		case len(entries) > 0 && (continued || strings.HasPrefix(text, "\t")):
			entries[len(entries)-1].end = start + len(text)
		case strings.TrimSpace(text) != "" && !strings.HasPrefix(text, "#"):
			entry := parseMakeLine(text)
			entry.start, entry.recipe, entry.end = start, start+len(text), start+len(text)
			entries = append(entries, entry)
		}
		continued = strings.HasSuffix(text, "\\")
	}
	return entries
}

func parseMakeLine(text string) makeEntry {
	split := strings.IndexAny(text, ":=")
	if split < 0 {
		if words := strings.Fields(text); len(words) > 1 && oneOf(words[0], "include", "-include") {
			return makeEntry{include: words[1]}
		}
		return makeEntry{}
	}
	left, right := strings.Fields(strings.TrimRight(text[:split], "?+! ")), strings.TrimLeft(text[split:], ":")
	if len(left) > 0 && strings.HasPrefix(right, "=") {
		return makeEntry{variable: left[len(left)-1], exported: left[0] == "export"}
	}
	right, _, _ = strings.Cut(right, "#")
	return makeEntry{targets: left, needs: strings.Fields(right)}
}

// testRules are the rules for the targets, and for those of their prerequisites
// that test. One that builds belongs to the product.
func testRules(entries []makeEntry, targets []string) []makeEntry {
	byTarget := map[string][]makeEntry{}
	targets = slices.Clone(targets)
	for _, entry := range entries {
		for _, target := range entry.targets {
			if byTarget[target] = append(byTarget[target], entry); len(targets) == 0 && !strings.HasPrefix(target, ".") {
				targets = []string{target}
			}
		}
	}
	var rules []makeEntry
	for i := 0; i < len(targets); i++ {
		for _, rule := range byTarget[targets[i]] {
			rules = append(rules, rule)
			for _, need := range rule.needs {
				if containsAny(need, "test", "check", "unit", "integration", "e2e", "spec", "cover", "verify") {
					targets = append(targets, need)
				}
			}
		}
		delete(byTarget, targets[i])
	}
	return rules
}

func spliceMakefile(c *change, f *file, host, donor []byte) ([]byte, effect) {
	targets := c.reach.makeTargets[f.name()]
	if len(targets) == 0 {
		return host, swaysNone
	}
	variables := testVariables(targets, host, donor)
	parts := func(content []byte) (found []part) {
		for _, entry := range parseMakefile(content) {
			if slices.ContainsFunc(entry.targets, func(target string) bool { return targets[target] || oneOf(target, ".IGNORE", ".ONESHELL") }) {
				found = append(found, part{entry.targets[0] + ":", entry.start, entry.end})
			} else if variables[entry.variable] || entry.exported && !describesBuild(entry.variable) {
				found = append(found, part{entry.variable, entry.start, entry.end})
			}
		}
		return found
	}
	given := parts(donor)
	if !slices.ContainsFunc(given, func(p part) bool { return strings.HasSuffix(p.key, ":") }) && len(testRulesIn(host, targets)) > 0 {
		// Without the host's rules the command would not run at all.
		return host, swaysNone
	}
	return graft(host, parts(host), donor, given, endOf(host)), swaysAll
}

func testRulesIn(content []byte, targets map[string]bool) []makeEntry {
	return slices.DeleteFunc(parseMakefile(content), func(entry makeEntry) bool {
		return !slices.ContainsFunc(entry.targets, func(target string) bool { return targets[target] })
	})
}

// testVariables are those that the targets' rules use, directly or through others.
func testVariables(targets map[string]bool, versions ...[]byte) map[string]bool {
	values := map[string][]string{}
	var texts []string
	for _, content := range versions {
		for _, entry := range parseMakefile(content) {
			values[entry.variable] = append(values[entry.variable], string(content[entry.start:entry.end]))
		}
		for _, rule := range testRulesIn(content, targets) {
			texts = append(texts, string(content[rule.start:rule.end]))
		}
	}
	variables := map[string]bool{"SHELL": true, ".SHELLFLAGS": true, "MAKEFLAGS": true}
	for i := 0; i < len(texts); i++ {
		for _, use := range strings.Split(strings.ReplaceAll(texts[i], "${", "$("), "$(")[1:] {
			if end := strings.IndexAny(use, ")}: "); end > 0 && !variables[use[:end]] && !describesBuild(use[:end]) {
				variables[use[:end]] = true
				texts = append(texts, values[use[:end]]...)
			}
		}
	}
	return variables
}

func describesBuild(variable string) bool {
	variable = strings.ToUpper(variable)
	return !strings.Contains(variable, "TEST") && containsAny(variable, "SRC", "SOURCE", "OBJ", "LIB", "VERSION", "CFLAGS", "CXXFLAGS", "LDFLAGS")
}
