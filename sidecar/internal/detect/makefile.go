package detect

import "strings"

// A makefile is its explicit rules. Variables and includes are not expanded.
type makefile struct {
	prerequisites map[string][]string
	recipes       map[string][]string
}

func parseMakefile(text string) makefile {
	rules := makefile{prerequisites: map[string][]string{}, recipes: map[string][]string{}}
	var targets []string
	addRecipe := func(line string) {
		line = strings.TrimLeft(strings.TrimSpace(line), "@-+")
		onlyPrints := strings.HasPrefix(line, "echo ") && !containsAny(line, "&&", ";") || strings.HasPrefix(line, "$(info ")
		if line == "" || line[0] == '#' || onlyPrints {
			return
		}
		for _, target := range targets {
			rules.recipes[target] = append(rules.recipes[target], line)
		}
	}
	inDefine := false
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if inDefine || strings.HasPrefix(line, "define ") {
			inDefine = strings.TrimSpace(line) != "endef"
			continue
		}
		if strings.HasPrefix(line, "\t") {
			addRecipe(line)
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line, inlineRecipe, _ := strings.Cut(line, ";")
		left, right, isRule := strings.Cut(line, ":")
		if !isRule || strings.Contains(line, "=") {
			continue
		}
		targets = strings.Fields(left)
		for _, target := range targets {
			rules.prerequisites[target] = append(rules.prerequisites[target], strings.Fields(strings.TrimPrefix(right, ":"))...)
		}
		addRecipe(inlineRecipe)
	}
	return rules
}

// recipe lists the commands of a target and of its prerequisites.
func (m makefile) recipe(target string) []string {
	var lines []string
	for _, needed := range reachable(m.prerequisites, target) {
		lines = append(lines, m.recipes[needed]...)
	}
	return lines
}
