package cli

import (
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/mcpserver"
)

func (a *app) toolsCommand() *cobra.Command {
	list := func(_ *cobra.Command, words []string) error {
		found, err := mcpserver.Catalogue(strings.Join(words, " "))
		if err != nil {
			return err
		}
		return show(a, found, a.out.tools)
	}
	cmd := &cobra.Command{Use: "tools", Short: "List the MCP tools by toolset", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(&cobra.Command{
		Use: "search QUERY...", Short: "List the tools whose name, description or parameters have all the words",
		Args: cobra.MinimumNArgs(1), RunE: list,
	})
	return cmd
}

func (s *screen) tools(list schema.ToolList) {
	if len(list.Tools) == 0 {
		s.printf("No tool matches.\n")
		return
	}
	var toolsets []string
	members, width := map[string][]schema.ListedTool{}, 0
	for _, tool := range list.Tools {
		if members[tool.Toolset] == nil {
			toolsets = append(toolsets, tool.Toolset)
		}
		members[tool.Toolset], width = append(members[tool.Toolset], tool), max(width, len(tool.Name))
	}
	for _, toolset := range toolsets {
		s.printf("%s\n", s.paint(bold, toolset))
		for _, tool := range members[toolset] {
			mark := " "
			if tool.Default {
				mark = "*"
			}
			summary, _, _ := strings.Cut(tool.Description, ". ")
			s.printf("%s %-*s  %s\n", mark, width, tool.Name, strings.TrimSuffix(summary, "."))
		}
		s.printf("\n")
	}
	s.printf("%s\n", s.paint(dim, "* is served by default. For more: loopllm mcp-server --toolsets default,NAME, or --toolsets all."))
}
