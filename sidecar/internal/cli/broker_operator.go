package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker"
)

func requiredFlag(cmd *cobra.Command, value *string, name, usage string) {
	cmd.Flags().StringVar(value, name, "", usage)
	_ = cmd.MarkFlagRequired(name) // the flag exists
}

func (a *app) brokerRepositoryCommand() *cobra.Command {
	var id, dir, policy string
	type repository = schema.BrokerRepository
	add := operatorCommand(a, "add --repository ID --repo PATH", "Register a checkout, or give it another policy",
		func(ctx context.Context, b *broker.Broker) (repository, error) { return b.Add(ctx, id, dir, policy) }, a.out.brokerRepository)
	requiredFlag(add, &dir, "repo", "the `PATH` of the checkout's top folder")
	add.Flags().StringVar(&policy, "policy", "", "copy the policy in `FILE` (default: read-only)")

	list := operatorCommand(a, "list", "List the repositories and their tasks",
		func(ctx context.Context, b *broker.Broker) (schema.BrokerCatalog, error) { return b.Catalog(ctx) }, a.out.brokerCatalog)

	resolve := operatorCommand(a, "resolve", "Find the repository that holds a folder, or that has an id",
		func(ctx context.Context, b *broker.Broker) (repository, error) {
			return b.Resolve(ctx, id, cmp.Or(dir, "."))
		}, a.out.brokerRepository)
	resolve.Flags().StringVar(&dir, "repo", "", "a `PATH` in the checkout (default: here)")
	resolve.Flags().StringVar(&id, "repository", "", "the repository's `ID`")
	resolve.MarkFlagsMutuallyExclusive("repo", "repository")

	enable := operatorCommand(a, "enable --repository ID", "Let clients into a disabled repository again",
		func(ctx context.Context, b *broker.Broker) (repository, error) { return b.Enable(ctx, id, true) }, a.out.brokerRepository)
	disable := operatorCommand(a, "disable --repository ID", "Shut clients out of a repository, and keep its tasks",
		func(ctx context.Context, b *broker.Broker) (repository, error) { return b.Enable(ctx, id, false) }, a.out.brokerRepository)
	remove := operatorCommand(a, "remove --repository ID", "Forget a repository, with its tasks and tokens",
		func(ctx context.Context, b *broker.Broker) (repository, error) { return b.Remove(ctx, id) },
		func(removed repository) { a.out.printf("Removed %s. Its files are untouched.\n", removed.RepositoryID) })
	for _, cmd := range []*cobra.Command{add, enable, disable, remove} {
		requiredFlag(cmd, &id, "repository", "the repository's `ID`")
	}
	return commandGroup("repository", "Choose the checkouts that the broker serves", add, list, resolve, enable, disable, remove)
}

func (a *app) brokerTaskCommand() *cobra.Command {
	var id, repository, phase, since string
	var allowDetached bool
	type task = schema.BrokerTask
	bind := operatorCommand(a, "bind --repository ID --task ID", "Start a task at the checkout's branch and HEAD, or pin them anew",
		func(ctx context.Context, b *broker.Broker) (task, error) {
			return b.Bind(ctx, repository, id, allowDetached)
		}, a.out.brokerTask)
	requiredFlag(bind, &repository, "repository", "the repository's `ID`")
	bind.Flags().BoolVar(&allowDetached, "allow-detached", false, "bind although HEAD is detached")

	move := operatorCommand(a, "phase --task ID --phase coding|review", "Freeze the tree for a review, or go back to coding",
		func(ctx context.Context, b *broker.Broker) (task, error) {
			return b.SetPhase(ctx, id, schema.BrokerPhase(strings.ToLower(phase)), since)
		}, a.out.brokerTask)
	requiredFlag(move, &phase, "phase", "coding or review")
	move.Flags().StringVar(&since, "since", "", "review the change since the merge-base with `REV` (default: the default branch)")

	finish := operatorCommand(a, "finish --task ID", "End a task and its tokens",
		func(ctx context.Context, b *broker.Broker) (task, error) { return b.Finish(ctx, id) }, a.out.brokerTask)
	for _, cmd := range []*cobra.Command{bind, move, finish} {
		requiredFlag(cmd, &id, "task", "the task's `ID`")
	}
	return commandGroup("task", "Bind a task to a checkout, and change its phase", bind, move, finish)
}

func (a *app) brokerGrantCommand() *cobra.Command {
	var id string
	var life time.Duration
	cmd := operatorCommand(a, "grant --task ID", "Print a write_grant, with which one client can open the code mode once",
		func(ctx context.Context, b *broker.Broker) (schema.BrokerGrant, error) { return b.Grant(ctx, id, life) },
		func(grant schema.BrokerGrant) {
			a.out.printf("write_grant: %s\nIt opens the task %s of %s once, within %s.\n", grant.WriteGrant, grant.TaskID, grant.RepositoryID, life)
			a.out.notes(grant.Notes)
		})
	requiredFlag(cmd, &id, "task", "the task's `ID`")
	cmd.Flags().DurationVar(&life, "ttl", broker.DefaultGrantLife, "how long the grant waits to be used, at most 1h")
	return cmd
}

func (s *screen) brokerCatalog(catalog schema.BrokerCatalog) {
	if len(catalog.Repositories) == 0 {
		s.printf("No repository is registered. Run `loopllm broker review` in one, or `loopllm broker repository add`.\n")
	}
	for _, each := range catalog.Repositories {
		s.brokerRepository(each)
	}
}

func (s *screen) brokerRepository(repository schema.BrokerRepository) {
	s.printf("%s  %s  policy %.12s", s.paint(bold, repository.RepositoryID), inline(repository.Root), repository.PolicyDigest)
	if !repository.Enabled {
		s.printf("  %s", s.paint(yellow, "disabled"))
	}
	s.printf("\n")
	for _, task := range repository.Tasks {
		s.printf("  ")
		s.brokerTask(task)
	}
	s.notes(repository.Notes)
}

func (s *screen) brokerTask(task schema.BrokerTask) {
	switch {
	case task.Completed:
		s.printf("The task %s is finished.\n", task.TaskID)
	case task.Phase == schema.PhaseReview:
		s.printf("The task %s is in review: the tree %.10s against %.10s (%s).\n",
			task.TaskID, task.CandidateDigest, cmp.Or(task.BaseCommit, "nothing"), inline(task.BaseReason))
	default:
		s.printf("The task %s is in the coding phase, on %s at %.10s.\n", task.TaskID, inline(cmp.Or(task.BoundBranch, "no branch")), cmp.Or(task.BoundHead, "no commit"))
	}
}
