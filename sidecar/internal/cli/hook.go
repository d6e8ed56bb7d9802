package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/hook"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/turn"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) hookCommand() *cobra.Command {
	var options hook.Options
	var critic criticFlags
	var work bool
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent host's hook; install-mcp sets this up",
		Long: "Answer an agent host's hook: its JSON payload comes on stdin, and the reply goes to stdout.\n" +
			"It does nothing in a project without approved checks, and always exits 0.",
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withoutBlocking(a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
				switch {
				case work && len(args) == 3:
					return workOnStop(ctx, finder, args, critic)
				case isTerminal(a.stdin):
					return errors.New("hook is for agent hosts to call; see `loopllm install-mcp`")
				}
				defer finder.Leave()
				worker := []string{"hook", "--work", "--db", a.db, "--provider", critic.provider, "--model", critic.model, "--"}
				return hook.Answer(ctx, a.stdin, a.out.file, turn.Hooks{Finder: finder, Worker: worker}, options)
			})(cmd, args))
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return a.withoutBlocking(err) })
	flags := cmd.Flags()
	flags.StringVar(&options.Host, "host", "", "the `NAME` of the host whose config holds this hook (default: known by the payload)")
	flags.StringVar((*string)(&options.Event), "event", "", "prompt, response or stop, for a payload that names no event")
	flags.DurationVar(&options.Timeout, "timeout", 0, "when the host gives up on this hook (default: the host's own default)")
	flags.BoolVar(&work, "work", false, "do a stop's job")
	_ = flags.MarkHidden("work") // the flag exists
	critic.addTo(cmd)
	return cmd
}

// withoutBlocking reports an error without our usual exit code 2, which hosts take for a block.
func (a *app) withoutBlocking(err error) error {
	if err != nil {
		a.errOut.printf("loopllm: %s\n", block(err.Error()))
	}
	return nil
}

func workOnStop(ctx context.Context, finder *workspace.Finder, args []string, critic criticFlags) error {
	root, conversation, job := args[0], args[1], args[2]
	ws, err := finder.Open(ctx, root)
	if err != nil {
		return err
	}
	return turn.Work(ctx, ws, conversation, job, func() (verify.Critic, error) { return critic.load(finder) })
}

func (a *app) pauseCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "pause",
		Short: "Switch this project's hooks off until resume; needs a terminal",
		Args:  cobra.NoArgs,
		RunE: a.inRepo(func(ctx context.Context, _ *workspace.Finder, ws *workspace.Workspace) error {
			var ask func() (bool, error)
			if person := a.person(ctx); person != nil {
				ask = func() (bool, error) { return person.confirm(setup.PauseQuestion, false) }
			}
			state, err := setup.Pause(ctx, ws, reason, ask)
			if err != nil {
				return err
			}
			return show(a, state, func(schema.HookState) {
				a.out.printf("%s  No turn is verified in this project until `loopllm resume`.\n", a.out.paint(yellow, "paused"))
			})
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the audit")
	return cmd
}

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "resume",
		Short: "Switch this project's hooks back on",
		Args:  cobra.NoArgs,
		RunE: a.inRepo(func(ctx context.Context, _ *workspace.Finder, ws *workspace.Workspace) error {
			state, err := setup.Resume(ctx, ws)
			if err != nil {
				return err
			}
			return show(a, state, func(state schema.HookState) {
				if state.Pause == nil {
					a.out.printf("The hooks are on already.\n")
				} else {
					a.out.printf("%s  Each turn that changes files is verified again.\n", a.out.paint(green, "resumed"))
				}
			})
		}),
	}
}
