package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/refine"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) tasksCommand() *cobra.Command {
	cmd := a.listTasksCommand("tasks")
	cmd.AddCommand(a.listTasksCommand("list"), &cobra.Command{
		Use:   "show ID",
		Short: "Show a task, with its best output so far",
		Args:  argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withTasks(func(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace) error {
				task, err := refine.Show(ctx, finder, ws, args[0])
				if err != nil {
					return err
				}
				return show(a, task, a.out.task)
			})(cmd, args)
		},
	})
	return cmd
}

func (a *app) listTasksCommand(name string) *cobra.Command {
	args := schema.ListTasksArgs{Limit: new(int)}
	cmd := &cobra.Command{
		Use:   name,
		Short: "List the tasks of refine and run, newest first",
		Args:  cobra.NoArgs,
		RunE: a.withTasks(func(ctx context.Context, finder *workspace.Finder, ws *workspace.Workspace) error {
			tasks, err := refine.List(ctx, finder, ws, args)
			if err != nil {
				return err
			}
			return show(a, tasks, a.out.tasks)
		}),
	}
	cmd.Flags().StringVar((*string)(&args.State), "state", "", fmt.Sprintf("list only those in `STATE`, one of %v", schema.PipelineStates()))
	cmd.Flags().IntVar(args.Limit, "limit", 20, "list at most `N`")
	return cmd
}

func (a *app) withTasks(run func(context.Context, *workspace.Finder, *workspace.Workspace) error) func(*cobra.Command, []string) error {
	return a.withFinder(func(ctx context.Context, finder *workspace.Finder) error {
		ws, err := finder.Open(ctx, ".")
		if err != nil {
			return err
		}
		return run(ctx, finder, ws)
	})
}

func (s *screen) tasks(tasks []schema.PipelineTask) {
	if len(tasks) == 0 {
		s.printf("No tasks. `loopllm refine` and `loopllm run` make them.\n")
	}
	for _, task := range tasks {
		s.printf("%s\n", s.taskRow(task))
	}
}

func (s *screen) outlines(tasks []schema.TaskOutline) {
	for _, task := range tasks {
		s.printf("  %s\n", s.taskRow(schema.PipelineTask{TaskOutline: task}))
	}
}

func (s *screen) taskRow(task schema.PipelineTask) string {
	colour := yellow
	switch task.State {
	case schema.PipelineCompleted:
		colour = green
	case schema.PipelineFailed:
		colour = red
	}
	row := fmt.Sprintf("%s  %s  %s", task.ID, s.paint(colour, fmt.Sprintf("%-11s", task.State)), inline(task.Title))
	if task.DryRun {
		row += s.paint(dim, "  (dry run)")
	}
	return row
}

func (s *screen) task(task schema.PipelineTask) {
	s.printf("%s\n", s.taskRow(task))
	field := func(name, value string) {
		if value != "" {
			s.printf("  %-8s %s\n", name, inline(value))
		}
	}
	field("reason", task.Reason)
	field("part of", task.ParentID)
	field("needs", strings.Join(task.Dependencies, ", "))
	field("loop", task.SessionID)
	field("updated", task.UpdatedAt)
	if task.Description != task.Title {
		s.printf("\n%s\n", block(task.Description))
	}
	if result := task.Result; result != nil {
		if result.TotalIterations > 0 {
			field("score", fmt.Sprintf("%.2f, drafts %.2f", result.BestScore, result.ScoreTrajectory))
		}
		field("lacks", strings.Join(result.Deficiencies, " "))
		s.outlines(result.Tasks)
		s.printf("\n")
		s.text(result.Output)
	}
}
