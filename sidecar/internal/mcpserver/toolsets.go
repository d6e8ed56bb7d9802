package mcpserver

import (
	"fmt"
	"slices"
	"strings"
)

// toolset is a group of tools that a user asks for by name.
type toolset struct {
	name  string
	tools func() []tool
}

// No tool takes a command line or approves anything.
func toolsets() []toolset {
	return []toolset{
		{"loop", loopTools},
		{"plan", planTools},
		{"learning", learningTools},
		{"prompt", promptTools},
		{"elicit", elicitTools},
		{"pr", func() []tool { return append(prTools(), triageTools()...) }},
		{"refine", refineTools},
	}
}

// defaultToolsets names the tools that are marked byDefault, whichever toolset they are in.
const defaultToolsets = "default"

const allToolsets = "all"

// ToolsetNames lists what Options.Toolsets may hold.
func ToolsetNames() []string {
	names := []string{defaultToolsets, allToolsets}
	for _, each := range toolsets() {
		names = append(names, each.name)
	}
	return names
}

// selectTools reads a comma-separated list of toolsets.
func selectTools(list string) ([]tool, error) {
	names := strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " ")))
	if len(names) == 0 {
		names = []string{defaultToolsets}
	}
	for _, name := range names {
		if !slices.Contains(ToolsetNames(), name) {
			return nil, fmt.Errorf("unknown toolset %q; choose from %s", name, strings.Join(ToolsetNames(), ", "))
		}
	}
	var selected []tool
	for _, set := range toolsets() {
		whole := slices.Contains(names, allToolsets) || slices.Contains(names, set.name)
		for _, each := range set.tools() {
			if whole || each.isDefault && slices.Contains(names, defaultToolsets) {
				selected = append(selected, each)
			}
		}
	}
	return selected, nil
}

// serves says whether a result may point to a tool, given by its full name.
func (s *server) serves(name string) bool {
	return slices.ContainsFunc(s.tools, func(t tool) bool { return t.definition.Name == name })
}
