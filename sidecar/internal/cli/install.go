package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/install"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) installCommand() *cobra.Command {
	var options install.Options
	var printOnly bool
	cmd := &cobra.Command{
		Use:   "install-mcp",
		Short: "Add the MCP server and the stop hook to your agent hosts",
		Long: "Add the MCP server and the stop hook to your agent hosts, leaving the rest of their files as it is.\n\n" +
			"By default it sets up every host that has a config folder, for your user. `--ide claude-code` writes the\n" +
			"project's .mcp.json instead, to commit. The exit code is 1 if a file could not be edited.",
		Example: "  loopllm install-mcp\n  loopllm install-mcp --ide cursor,codex --rules --dry-run",
		Args:    cobra.NoArgs,
		RunE: a.here(func(_ context.Context, _ *workspace.Finder, place workspace.Place) error {
			options.Place = place
			if printOnly {
				return a.changeHosts(install.Print, options, a.snippets)
			}
			return a.changeHosts(install.Run, options, a.out.installed)
		}),
	}
	addHostFlags(cmd, &options, "the server's `NAME` in each host (default loopllm)")
	flags := cmd.Flags()
	flags.StringVar(&options.Provider, "provider", "", "the critic's `PROVIDER` in these hosts (default: your config's)")
	flags.StringVar(&options.Model, "model", "", "the critic's `MODEL` in these hosts")
	flags.BoolVar(&options.Rules, "rules", false, "also add a short block to each host's instructions")
	flags.BoolVar(&options.Force, "force", false, "replace an entry of that name that was written or edited by hand")
	flags.BoolVar(&options.NoHooks, "no-hooks", false, "add no hooks, so that verifying is up to the agent")
	flags.BoolVar(&printOnly, "print", false, "print the entries to add by hand, and write nothing")
	return cmd
}

func (a *app) uninstallCommand() *cobra.Command {
	var options install.Options
	cmd := &cobra.Command{
		Use:   "uninstall-mcp",
		Short: "Take out what install-mcp added, except what you have edited",
		Args:  cobra.NoArgs,
		RunE: a.here(func(_ context.Context, _ *workspace.Finder, place workspace.Place) error {
			options.Place = place
			return a.changeHosts(install.Uninstall, options, a.out.uninstalled)
		}),
	}
	addHostFlags(cmd, &options, "take out only the server called `NAME` (default: every one that was installed)")
	return cmd
}

func addHostFlags(cmd *cobra.Command, options *install.Options, nameUsage string) {
	names := append(install.Names(), install.All)
	cmd.Flags().StringSliceVar(&options.Hosts, "ide", []string{install.All}, "the `HOSTS`, with commas: "+strings.Join(names, ", "))
	cmd.Flags().StringVar(&options.Name, "name", "", nameUsage)
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show the edits as a diff, and write nothing")
	_ = cmd.RegisterFlagCompletionFunc("ide", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (a *app) changeHosts(change func(install.Options) (schema.InstallReport, error), options install.Options, forPerson func(schema.InstallReport)) error {
	report, err := change(options)
	if err != nil {
		return err
	}
	if countFiles(report, schema.FileFailed) > 0 {
		a.exitCode = 1
	}
	return show(a, report, forPerson)
}

func countFiles(report schema.InstallReport, actions ...schema.FileAction) (count int) {
	for _, host := range report.Hosts {
		for _, file := range host.Files {
			if slices.Contains(actions, file.Action) {
				count++
			}
		}
	}
	return count
}

func (s *screen) installed(report schema.InstallReport) {
	switch {
	case len(report.Hosts) == 0:
		s.printf("No agent host has a config folder here. Name one with --ide: %s.\n", strings.Join(install.Names(), ", "))
	case s.hostChanges(report):
		s.printf("Run `loopllm init` in each project to approve its checks. `loopllm doctor` tests the set-up.\n")
	}
}

func (s *screen) uninstalled(report schema.InstallReport) {
	if len(report.Hosts) == 0 {
		s.printf("No agent host has an entry of ours.\n")
	} else if s.hostChanges(report) {
		s.printf("Done. Approvals, loops and receipts stay where `loopllm paths` says.\n")
	}
}

// hostChanges returns true if files were written and all went well.
func (s *screen) hostChanges(report schema.InstallReport) bool {
	for _, host := range report.Hosts {
		s.printf("%s\n", s.paint(bold, host.Title))
		if len(host.Files) == 0 {
			s.printf("  has no entry of ours\n")
		}
		for _, file := range host.Files {
			s.fileChange(file)
		}
		for _, step := range host.Next {
			s.printf("  %s %s\n", s.paint(yellow, "next     "), inline(step))
		}
		s.printf("\n")
	}
	switch {
	case report.DryRun:
		s.printf("This was a dry run: nothing was written.\n")
	case countFiles(report, schema.FileFailed) > 0:
		s.printf("The files marked failed were left as they are. Mend them and run this again.\n")
	case countFiles(report, schema.FileCreated, schema.FileUpdated, schema.FileRemoved) == 0:
		s.printf("Nothing was changed.\n")
	default:
		return true
	}
	return false
}

func (s *screen) fileChange(file schema.FileChange) {
	colour := cmp.Or(map[schema.FileAction]style{schema.FileFailed: red, schema.FileKept: yellow, schema.FileUnchanged: dim}[file.Action], green)
	s.printf("  %s %s  %s\n", s.paint(colour, fmt.Sprintf("%-9s", file.Action)), inline(file.Path), s.paint(dim, "("+strings.Join(file.Holds, ", ")+")"))
	if file.Reason != "" {
		s.printf("            %s\n", inline(file.Reason))
	}
	for line := range strings.Lines(file.Diff) {
		s.printf("%s\n", s.paint(cmp.Or(map[byte]style{'+': green, '-': red}[line[0]], dim), strings.TrimSuffix(line, "\n")))
	}
}

// snippets names each file on stderr, so that stdout can go into a file.
func (a *app) snippets(report schema.InstallReport) {
	for _, host := range report.Hosts {
		for _, file := range host.Files {
			a.errOut.printf("%s\n", a.errOut.paint(bold, "# "+host.Title+": "+file.Path))
			if file.Action == schema.FileFailed {
				a.errOut.printf("%s\n", inline(file.Reason))
			} else {
				a.out.printf("%s\n", block(file.Content))
			}
		}
	}
}
