package mcpserver

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// Catalogue lists the tools by toolset. With a query, it lists those that have all its words, and first those that have them in their name.
func Catalogue(query string) (schema.ToolList, error) {
	list := schema.ToolList{Tools: []schema.ListedTool{}}
	words := strings.Fields(strings.ToLower(query))
	missing := func(text string) int {
		text = strings.ToLower(text)
		return len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(text, word) }))
	}
	for _, set := range toolsets() {
		for _, each := range set.tools() {
			var input struct{ Properties map[string]json.RawMessage }
			if err := json.Unmarshal(each.definition.InputSchema.(json.RawMessage), &input); err != nil {
				return list, err
			}
			listed := schema.ListedTool{
				Name: each.definition.Name, Toolset: set.name, Default: each.isDefault, Description: each.definition.Description,
				Parameters: append([]string{}, slices.Sorted(maps.Keys(input.Properties))...),
			}
			if missing(strings.Join(append([]string{shortName(listed, query), set.name, listed.Description}, listed.Parameters...), " ")) == 0 {
				list.Tools = append(list.Tools, listed)
			}
		}
	}
	slices.SortStableFunc(list.Tools, func(a, b schema.ListedTool) int {
		return cmp.Compare(missing(shortName(a, query)), missing(shortName(b, query)))
	})
	return list, nil
}

// shortName drops the prefix unless the query has it. Otherwise "loop" would find every tool.
func shortName(tool schema.ListedTool, query string) string {
	if strings.Contains(strings.ToLower(query), "loopllm") {
		return tool.Name
	}
	return strings.TrimPrefix(tool.Name, "loopllm_")
}
