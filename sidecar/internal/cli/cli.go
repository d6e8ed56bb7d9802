// Package cli is the command line: it decodes arguments, calls a use case and
// prints the answer.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/workspace"
)

// exitError is for usage and internal errors. It is never a verdict.
const exitError = 2

func exitCode(status schema.Status) int {
	switch status {
	case schema.Verified:
		return 0
	case schema.Failed:
		return 1
	case schema.NeedsReview:
		return 3
	}
	return 4
}

// app is one run of the program.
type app struct {
	stdin       *os.File
	out, errOut *screen
	db          string
	json        bool
	exitCode    int
}

// Main runs the program and returns its exit code.
func Main(args []string, stdin, stdout, stderr *os.File) int {
	// The heap is a few megabytes, which by default is collected every few calls.
	debug.SetGCPercent(200)
	// Checks run in their own session, so these reach them only through us.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	a := &app{stdin: stdin, out: newScreen(stdout), errOut: newScreen(stderr)}
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return a.exitCode
	}
	if err = workspace.Explain(err); ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	a.errOut.printf("loopllm: %s\n", block(err.Error()))
	// A bad flag ends the parsing before it gets to --json.
	if a.json || slices.Contains(args, "--json") {
		_ = a.printJSON(schema.ErrorReport{Error: err.Error()}) // stderr has it already
	}
	return exitError
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "loopllm",
		Short: "PromptLoop verifies a coding agent's work by running the project's checks itself",
		Long: "PromptLoop verifies a coding agent's work by running the project's checks itself.\n\n" +
			"Start with `loopllm verify` in a git repository. `loopllm init` approves its checks for agents.",
		Version: schema.Version, SilenceErrors: true, SilenceUsage: true,
	}
	root.PersistentFlags().StringVar(&a.db, "db", "", "use the store at `PATH` (default: LOOPLLM_DB, else the project's own)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON value")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Verdicts:", []*cobra.Command{a.verifyCommand(), a.initCommand(), a.statusCommand(), a.acceptCommand(), a.trustCommand()}},
		{"Agent hosts:", []*cobra.Command{a.installCommand(), a.uninstallCommand(), a.doctorCommand(), a.pauseCommand(), a.resumeCommand(), a.hookCommand()}},
		{"Before a push:", []*cobra.Command{a.reviewCommand(), a.draftCommand(), a.auditCommand(), a.gateCommand(), a.checkIssueCommand(), a.nextCommand()}},
		{"Prompts, plans and memory:", []*cobra.Command{
			a.scoreCommand(), a.refineCommand(), a.runCommand(), a.tasksCommand(), a.plansCommand(), a.recallCommand(), a.reportCommand(),
		}},
		{"Servers:", []*cobra.Command{a.mcpServerCommand(), a.serveCommand(), a.brokerCommand(), a.rpcCommand()}},
		{"Upkeep:", []*cobra.Command{
			a.configCommand(), a.pathsCommand(), a.toolsCommand(), a.gcCommand(), a.migrateCommand(), a.completionCommand(), a.versionCommand(),
		}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		root.SetHelpCommandGroupID(group.title)
		for _, command := range group.commands {
			command.GroupID = group.title
		}
		root.AddCommand(group.commands...)
	}
	return root
}

// withFinder gives a command a Finder and closes it afterwards.
func (a *app) withFinder(run func(context.Context, *workspace.Finder) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		finder, err := workspace.NewFinder(a.db)
		if err != nil {
			return err
		}
		defer finder.Close()
		return run(cmd.Context(), finder)
	}
}

// here gives a command the place that holds the working folder.
func (a *app) here(run func(context.Context, *workspace.Finder, workspace.Place) error) func(*cobra.Command, []string) error {
	return a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
		place, err := finder.Locate(ctx, ".")
		if err != nil {
			return err
		}
		return run(ctx, finder, place)
	})
}

// inWorkspace gives a command the store of the working folder, in a repository or not.
func (a *app) inWorkspace(run func(context.Context, *workspace.Workspace) error) func(*cobra.Command, []string) error {
	return a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
		ws, err := finder.Open(ctx, ".")
		if err != nil {
			return err
		}
		return run(ctx, ws)
	})
}

// inRepo gives a command the repository that holds the working folder, with its store.
func (a *app) inRepo(run func(context.Context, *workspace.Finder, *workspace.Workspace) error) func(*cobra.Command, []string) error {
	return a.here(func(ctx context.Context, finder *workspace.Finder, place workspace.Place) error {
		if err := place.NeedRepo(); err != nil {
			return err
		}
		ws, err := finder.Enter(ctx, place)
		if err != nil {
			return err
		}
		return run(ctx, finder, ws)
	})
}

// show prints a result as JSON under --json, and otherwise for a person.
func show[T any](a *app, result T, forPerson func(T)) error {
	if a.json {
		return a.printJSON(result)
	}
	forPerson(result)
	return nil
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.out.file)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
