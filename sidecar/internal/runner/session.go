// Package runner gets per-test results out of a check's command without any
// change to the project. It starts no check itself.
package runner

import (
	"io"

	"loopllm/sidecar/internal/testreport"
)

// Spec describes a check that is about to run.
type Spec struct {
	Command string
	Root    string
	Dir     string
	Env     []string
	Report  string
	Scratch string
}

// Evidence is what a finished run showed about its tests.
type Evidence struct {
	Report  testreport.Report
	Source  string
	Problem string
	Missing string
}

// Session follows one run of a check.
type Session struct {
	Command string
	Env     []string

	log io.Writer
}

// Prepare sets up a run.
func Prepare(spec Spec, log io.Writer) (*Session, error) {
	return &Session{Command: spec.Command, Env: spec.Env, log: log}, nil
}

// Write takes the command's output.
func (s *Session) Write(p []byte) (int, error) { return s.log.Write(p) }

// Counts is the progress so far.
func (s *Session) Counts() (passed, failed, skipped int) { return 0, 0, 0 }

// Finish gathers the results after the process ended.
func (s *Session) Finish() Evidence { return Evidence{Problem: "no test runner is read yet"} }
