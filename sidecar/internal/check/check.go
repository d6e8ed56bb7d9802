// Package check runs one check and says what its exit code and its test
// results, taken together, prove.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/process"
	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/testreport"
)

// Job is a check and the place to run it.
type Job struct {
	Check schema.Check
	Root  string
	// Env is the environment that the check's own variables are added to.
	Env []string
	// Scratch is an empty folder outside the repository.
	Scratch string
	// Bytecode is a folder, kept between runs, for Python's compiled modules.
	Bytecode string
	LogFile  string
	// Only and Except narrow the run, where the runner allows.
	Only   *runner.Selection
	Except []testreport.Test
	// Origin is the working tree that Root stands in for, if it is a scratch checkout.
	Origin string
	// Sibling is another checkout of the project, whose code must not be what runs.
	Sibling string
	// Tally is told the tests counted so far, a few times a second.
	Tally func(passed, failed, skipped int)
}

// Outcome is a check's result, and the evidence behind it.
type Outcome struct {
	schema.CheckResult
	Evidence runner.Evidence
}

const tallyEvery = 100 * time.Millisecond

// Run runs a check. The error is for our own failures and for ctx ending;
// whatever the check does is in the result.
func Run(ctx context.Context, job Job) (Outcome, error) {
	limit, err := config.Timeout(job.Check)
	if err != nil {
		return Outcome{}, err
	}
	result := schema.CheckResult{Name: job.Check.Name, Run: job.Check.Run}
	command := process.Command{Line: runner.StopAtFailure(job.Check.Run), Dir: filepath.Join(job.Root, job.Check.Dir), Env: slices.Clone(job.Env)}
	if info, err := os.Stat(command.Dir); err != nil || !info.IsDir() {
		return Outcome{CheckResult: unverified(result, schema.CauseMissingRunner, fmt.Sprintf("its folder %s does not exist", job.Check.Dir))}, nil
	}
	bytecode, err := freshBytecode(job.Bytecode, job.Root)
	if err != nil {
		return Outcome{}, err
	}
	command.Env = append(append(command.Env, bytecode...), "PWD="+command.Dir)
	for _, name := range slices.Sorted(maps.Keys(job.Check.Env)) {
		command.Env = append(command.Env, name+"="+job.Check.Env[name])
	}

	log, err := createLog(job.LogFile)
	if err != nil {
		return Outcome{}, err
	}
	started := time.Now()
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	observed, err := observe(timed, job, command, log)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		observed.timedOutAfter, err = limit, nil
	}
	if job.Check.Kind == schema.KindCommand {
		observed.Evidence = runner.Evidence{Unproven: observed.Unproven}
	}
	if job.Sibling != "" && observed.Problem == "" && observed.Unproven != "" {
		observed.Problem = observed.Unproven + ", not from this worktree; install the dependencies here"
	}
	observed.tail, observed.lines = log.lastLines(), log.lines
	if err = errors.Join(err, log.Close()); err != nil {
		return Outcome{}, err
	}
	result.LogDigest = fmt.Sprintf("sha256:%x", log.digest.Sum(nil))
	result.Log, result.DurationMS = job.LogFile, time.Since(started).Milliseconds()
	return Outcome{CheckResult: judge(result, job.Check.Kind, observed), Evidence: observed.Evidence}, nil
}

// observation is everything that a run showed.
type observation struct {
	runner.Evidence
	exitCode      int
	timedOutAfter time.Duration
	tail          string
	lines         int
}

func observe(ctx context.Context, job Job, command process.Command, log io.Writer) (observation, error) {
	// In a scratch checkout even a command needs the plug-ins, which point it at that code.
	if job.Check.Kind == schema.KindCommand && job.Origin == "" {
		command.Output = log
		code, err := process.Run(ctx, command)
		return observation{exitCode: code}, err
	}
	session, err := runner.Prepare(runner.Spec{
		Command: command.Line, Root: job.Root, Dir: command.Dir, Env: command.Env, Report: job.Check.Report, Scratch: job.Scratch,
		Only: job.Only, Except: job.Except, Origin: job.Origin, Sibling: job.Sibling,
	}, log)
	if err != nil {
		return observation{}, err
	}
	command.Line, command.Env, command.Output = session.Command, session.Env, session
	stop := every(tallyEvery, func() { job.Tally(session.Counts()) })
	code, err := process.Run(ctx, command)
	stop()
	return observation{Evidence: session.Finish(), exitCode: code}, err
}

func every(interval time.Duration, tick func()) (stop func()) {
	ticker, done := time.NewTicker(interval), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-ticker.C:
				tick()
			case <-done:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		running.Wait()
	}
}
