package broker

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// approvedOf keeps the names of the checks that a person has approved in a clone.
func approvedOf(place workspace.Place, names []string) ([]string, error) {
	approved, err := verify.ApprovedChecks(&workspace.Workspace{Place: place})
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return !slices.Contains(approved, name) }), err
}

// RunTests gets a verdict from the checks that the policy names and a person has approved. The request says how long to wait.
func (b *Broker) RunTests(ctx context.Context, args schema.BrokerTestArgs, request verify.Request) (schema.BrokerTested, error) {
	return inWorkspace(ctx, b, "run_tests", args.WorkspaceToken, canCheck, func(s *session) (tested schema.BrokerTested, err error) {
		if request.Only, err = s.suites(args.Suite); err != nil {
			return tested, err
		}
		if err := needUnmoved(ctx, s.ws.Repo, s.task); err != nil {
			return tested, err
		}
		if request.Patience != nil {
			request.Patience.Waiter = "broker " + s.lease.ID + " " + args.Suite
		}
		tested = schema.BrokerTested{TestFiles: request.Only, Scope: s.scope}
		tested.Verdict, err = verify.Run(ctx, s.ws, request)
		if errors.Is(err, verify.ErrStillRunning) {
			tested.Verdict, tested.StillRunning, tested.Guidance = verify.Pending(""), true, "Change no file, and call run_tests again. It joins this run."
			return tested, nil
		} else if err != nil {
			return tested, err
		}
		s.line.Tree, s.line.Outcome = tested.Tree, string(tested.Status)
		approved, err := verify.ApprovedChecks(s.ws)
		if err = cmp.Or(err, s.withholdFindings(ctx, &tested.Verdict, approved)); err != nil {
			return schema.BrokerTested{}, err
		}
		tested.Receipt = !slices.ContainsFunc(approved, func(name string) bool { return !slices.Contains(request.Only, name) })
		guided := tested.Verdict
		guided.EmptyChange = false // the advice on that is to name another folder, which no client can
		if tested.Guidance = verify.Guidance(guided); tested.SubsetPassed {
			tested.Guidance = "These checks pass. Others were not run, so do not say that the work is verified."
		}
		s.addOutput(&tested)
		return tested, s.withholdOutput(ctx, &tested)
	})
}

func (s *session) suites(suite string) ([]string, error) {
	names := s.rules.CheckNames()
	if slices.Contains(names, suite) {
		names = []string{suite}
	} else if suite != "" {
		return nil, refuse("the policy does not name the check %.100q; it names %.500q", suite, names)
	}
	approved, err := approvedOf(s.ws.Place, names)
	for _, name := range names {
		if err == nil && !slices.Contains(approved, name) {
			return nil, refuse("the check %q is not approved in this clone; only the user can approve it", name)
		}
	}
	return names, err
}

// addOutput gives the verdict's checks in Repo MCP's terms.
func (s *session) addOutput(tested *schema.BrokerTested) {
	var commands []string
	exitCode := 0
	tested.Checks = slices.Clone(tested.Checks)
	for i := range tested.Checks {
		result := &tested.Checks[i]
		commands, tested.DurationMS = append(commands, result.Run), tested.DurationMS+result.DurationMS
		tested.TimedOut = tested.TimedOut || result.Cause == schema.CauseTimeout
		if result.Status != schema.CheckPassed {
			exitCode = cmp.Or(exitCode, result.ExitCode, 1)
			tested.Stderr += result.Name + ": " + leading(result.Reason, 200, 1) + "\n"
		}
		log, _ := os.ReadFile(result.Log) // a bounded file, which may have been pruned
		// A quarter of the page, since escaping lengthens it and the verdict needs room too.
		output := string(log)
		if slices.ContainsFunc(result.Failures, s.liesInDenied) {
			output = withheldMark + "\n" // a runner rewords the test that failed
		}
		end := strings.ToValidUTF8(output[max(0, len(output)-s.room()/4/len(tested.Checks)):], "")
		if len(end) < len(output) {
			// The rest of a line that was cut might not be known for a secret, or for a denied file's.
			end, tested.Truncated = end[strings.IndexByte(strings.TrimSuffix(end, "\n"), '\n')+1:], true
		}
		tested.Stdout, result.Log, result.Profiles = tested.Stdout+end, "", nil
	}
	tested.Command, tested.ExitCode = strings.Join(commands, "\n"), &exitCode
}
