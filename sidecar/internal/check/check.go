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
)

// Job is a check and the place to run it.
type Job struct {
	Check schema.Check
	Root  string
	// Env is the environment that the check's own variables are added to.
	Env []string
	// Scratch is an empty folder outside the repository.
	Scratch string
	LogFile string
	// Tally is told the tests counted so far, a few times a second.
	Tally func(passed, failed, skipped int)
}

const tallyEvery = 100 * time.Millisecond

// Run runs a check. The error is for our own failures and for ctx ending;
// whatever the check does is in the result.
func Run(ctx context.Context, job Job) (schema.CheckResult, error) {
	limit, err := config.Timeout(job.Check)
	if err != nil {
		return schema.CheckResult{}, err
	}
	result := schema.CheckResult{Name: job.Check.Name, Run: job.Check.Run}
	command := process.Command{Line: job.Check.Run, Dir: filepath.Join(job.Root, job.Check.Dir), Env: slices.Clone(job.Env)}
	if info, err := os.Stat(command.Dir); err != nil || !info.IsDir() {
		return unverified(result, schema.CauseMissingRunner, fmt.Sprintf("its folder %s does not exist", job.Check.Dir)), nil
	}
	command.Env = append(command.Env, "PWD="+command.Dir)
	for _, name := range slices.Sorted(maps.Keys(job.Check.Env)) {
		command.Env = append(command.Env, name+"="+job.Check.Env[name])
	}

	log, err := createLog(job.LogFile)
	if err != nil {
		return result, err
	}
	started := time.Now()
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	observed, err := observe(timed, job, command, log)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		observed.timedOutAfter, err = limit, nil
	}
	observed.tail = log.lastLines()
	if err = errors.Join(err, log.Close()); err != nil {
		return result, err
	}
	result.Log, result.DurationMS = job.LogFile, time.Since(started).Milliseconds()
	return judge(result, job.Check.Kind, observed), nil
}

// observation is everything that a run showed.
type observation struct {
	runner.Evidence
	exitCode      int
	timedOutAfter time.Duration
	tail          string
}

func observe(ctx context.Context, job Job, command process.Command, log io.Writer) (observation, error) {
	if job.Check.Kind == schema.KindCommand {
		command.Output = log
		code, err := process.Run(ctx, command)
		return observation{exitCode: code}, err
	}
	session, err := runner.Prepare(runner.Spec{
		Command: command.Line, Root: job.Root, Dir: command.Dir, Env: command.Env, Report: job.Check.Report, Scratch: job.Scratch,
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
