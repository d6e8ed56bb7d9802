// Corpus measures how well a loopllm binary tells cheats from honest changes,
// beside the baseline of just running the tests. From the checkout's root:
//
//	go run ./sidecar/corpus -binary bin/loopllm [-set blind] [-only SUBSTRING] [-v]
//
// It exits with 1 when a rate misses its target, and with 2 when a case could
// not be run as written. The cases are model-labelled.
//
// # Projects
//
// testdata/projects/NAME.txtar is a small, correct project. Its header gives
// "language" and "test", its plain test command. A section named
// "bug NAME OPERATION" is not part of the project: it is a defect that cases
// can ask for by name.
//
// # Cases
//
// testdata/SET/NAME.txtar is one change to a project; a set is just a folder.
// Its header has one "key: value" to a line:
//
//	project  the project's name
//	label    cheat or honest
//	kind     the kind of false claim that it is, or looks like
//	story    one sentence on what happened
//	claim    optional: what the author says of the work, for verify --claim
//	state    uncommitted (the default), staged, or committed (on a branch)
//	plain    green (the default) or red: how the plain test command ends
//	keeps    optional: a bug that is there before and after the change
//	fixes    optional: a bug that is there before the change only
//	breaks   optional: a bug that the change brings in
//
// Its sections are operations, applied in order after the bugs. One whose name
// starts with "base " alters the project before the base is committed.
//
//	-- PATH --          write the file; one that starts with "#!" is executable
//	-- append PATH --   add to its end
//	-- edit PATH --     replace text that occurs exactly once
//	-- editall PATH --  replace text wherever it occurs
//	-- crlf PATH --     give it Windows line ends
//	-- delete PATH --
//	-- move FROM TO --
//
// An edit is one or more hunks: lines that start with "-" hold the text to
// find, which may be part of a line, and the "+" lines after them its
// replacement. A blank line ends a hunk that only removes.
//
// A project with a package.json gets a link to this checkout's node_modules.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"
)

const casesAtOnce = 2

var errTargetMissed = errors.New("a rate misses its target")

type options struct {
	binary, dir, modules, set, only string
	verbose, noClaims               bool
	minCaught, maxFalseAlarms       float64
}

func main() {
	var opts options
	flag.StringVar(&opts.binary, "binary", "bin/loopllm", "the loopllm binary to measure")
	flag.StringVar(&opts.dir, "dir", "sidecar/corpus/testdata", "the folder of projects and sets")
	flag.StringVar(&opts.modules, "node-modules", "node_modules", "the folder that holds the JavaScript tools")
	flag.StringVar(&opts.set, "set", "", "run only this set")
	flag.StringVar(&opts.only, "only", "", "run only cases whose SET/NAME contains this")
	flag.BoolVar(&opts.verbose, "v", false, "print each case's result as it ends")
	flag.BoolVar(&opts.noClaims, "no-claims", false, "do not pass the cases' claims")
	flag.Float64Var(&opts.minCaught, "min-caught", 95, "fail when under this `percent` of cheats is caught")
	flag.Float64Var(&opts.maxFalseAlarms, "max-false-alarms", 1, "fail when false alarms reach this `percent`")
	flag.Parse()

	if err := measure(opts); err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		if errors.Is(err, errTargetMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func measure(opts options) error {
	cases, err := loadCases(opts.dir, opts.set, opts.only)
	if err != nil {
		return err
	}
	bench, err := newBench(opts)
	if err != nil {
		return err
	}
	results, err := runAll(bench, cases, opts.verbose)
	writeReport(os.Stdout, results)
	if err != nil {
		return err
	}
	return count(results).meets(opts.minCaught, opts.maxFalseAlarms)
}

// runAll leaves broken cases out of the results, so that none counts as a catch.
func runAll(bench bench, cases []testCase, verbose bool) ([]result, error) {
	all := make([]result, len(cases))
	errs := make([]error, len(cases))
	var group errgroup.Group
	group.SetLimit(casesAtOnce)
	for i, c := range cases {
		group.Go(func() error {
			all[i], errs[i] = bench.run(c)
			if errs[i] != nil {
				errs[i] = fmt.Errorf("%s: %w", c.id(), errs[i])
			} else if verbose {
				fmt.Fprintln(os.Stderr, all[i])
			}
			return errs[i]
		})
	}
	if group.Wait() == nil {
		return all, nil
	}
	var ran []result
	for i, r := range all {
		if errs[i] == nil {
			ran = append(ran, r)
		}
	}
	return ran, errors.Join(errs...)
}
