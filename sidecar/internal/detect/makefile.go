package detect

import "strings"

// A makefile is its explicit rules, by target. Variables and includes are not expanded.
type makefile map[string][]*makeRule

type makeRule struct{ prerequisites, recipe []string }

func parseMakefile(text string) makefile {
	rules, rule := makefile{}, &makeRule{}
	inDefine := false
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if inDefine || strings.HasPrefix(line, "define ") {
			inDefine = strings.TrimSpace(line) != "endef"
			continue
		}
		if strings.HasPrefix(line, "\t") {
			rule.addCommand(line)
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line, inlineRecipe, _ := strings.Cut(line, ";")
		targets, prerequisites, isRule := strings.Cut(line, ":")
		if !isRule || strings.Contains(line, "=") {
			continue
		}
		rule = &makeRule{prerequisites: strings.Fields(strings.TrimPrefix(prerequisites, ":"))}
		rule.addCommand(inlineRecipe)
		for target := range strings.FieldsSeq(targets) {
			rules[target] = append(rules[target], rule)
		}
	}
	return rules
}

func (r *makeRule) addCommand(line string) {
	line = strings.TrimLeft(strings.TrimSpace(line), "@-+")
	onlyPrints := strings.HasPrefix(line, "echo ") && !containsAny(line, "&&", ";") || strings.HasPrefix(line, "$(info ")
	if line != "" && line[0] != '#' && !onlyPrints {
		r.recipe = append(r.recipe, line)
	}
}

// recipe lists the commands of a target and of its prerequisites.
func (m makefile) recipe(target string) (lines []string) {
	made, followed := map[string]bool{}, map[*makeRule]bool{}
	for needed := []string{target}; len(needed) > 0; needed = needed[1:] {
		if made[needed[0]] {
			continue
		}
		made[needed[0]] = true
		for _, rule := range m[needed[0]] {
			if !followed[rule] {
				followed[rule] = true
				lines, needed = append(lines, rule.recipe...), append(needed, rule.prerequisites...)
			}
		}
	}
	return lines
}
