package main

import (
	"context"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
)

// experiment is one measurement, which one or more rows report.
type experiment struct {
	name string
	// against names the peer or floor.
	against string
	measure measurement
	rows    []row
}

type measurement func(context.Context, *lab) (comparison, error)

type row struct {
	quantity quantity
	target   target
}

const smallRepository = 1_000

func experiments() []experiment {
	const peer, gitStatus, devNull = "Python", "git status", "/dev/null"
	timed := func(goal target) []row { return []row{{elapsed, goal}} }
	threeTimesFaster, untargeted := timed(timesFaster(3)), timed(target{})
	nearGitStatus := timed(withinTimes(1.5, 5*time.Millisecond))
	quickSearch := timed(within(5 * time.Millisecond))
	small, large := smallProject(), largeProject()
	quickRead, nearGitGrep := timed(within(2*time.Millisecond)), timed(withinTimes(1.5, 0))
	bounded := []row{{elapsed, target{}}, {peakMemory, under(100 * megabyte)}, {logSize, under(2 * megabyte)}}

	return []experiment{
		{"start to tools/list", peer, startUp, []row{{elapsed, timesFaster(25)}, {residentMemory, percentOf(40)}}},

		{"loop_step, 1 KB of text, no repository", peer, outsideRepository(stepLoop), threeTimesFaster},
		// Only ours looks at the tree, to see that the step is text alone.
		{"loop_step, 1 KB of text, 1,000 files", peer, insideRepository(stepLoop), untargeted},
		{"loop_start, no repository", peer, outsideRepository(startLoop), threeTimesFaster},
		{"loop_end, no repository", peer, outsideRepository(endLoop), threeTimesFaster},
		{"loop_status", peer, outsideRepository(readLoopStatus), threeTimesFaster},
		{"recall, 100 episodes", peer, outsideRepository(recall), threeTimesFaster},
		{"dag_ready, 1,000 nodes, in a repository", "", readyInLargePlan, timed(within(5 * time.Millisecond))},

		{"score, 1 KB prompt", "", scoring(kilobyte, 0), timed(within(100 * time.Microsecond))},
		{"score, 32 KB prompt", "32 of 1 KB", scoring(32*kilobyte, 32), timed(withinTimes(1.5, 0))},
		{"score, 1 MB prompt", "1,024 of 1 KB", scoring(kilobyte*kilobyte, kilobyte), timed(withinTimes(1.5, 0))},
		{"intercept, new store", peer, besidePeer(0, 101), timed(timesFaster(10))},
		{"intercept, 100,000 prompts", peer, besidePeer(longHistory, 11), timed(timesFaster(10))},
		{"intercept, 100,000 prompts against 100", "100 prompts", interceptAsHistoryGrows, timed(withinTimes(1.5, 0))},

		{"REST, 64 clients, 2,560 writes, no error and none lost", "", restCrowd, timed(noFault())},

		{"static rules, 5,000-line diff", "", staticRules, timed(within(50 * time.Millisecond))},
		{"audit-gate, 1,000 commits", "git log", gate, timed(within(time.Second))},
		{"review-pr, 200 changed files, a reusable verdict", "git diff", review, timed(within(150 * time.Millisecond))},
		// Before the large project, which grows this process: see peakBytes.
		{"1 GB log, plain lines", devNull, hugeLog(plainLines), bounded},
		{"1 GB log, no newline", devNull, hugeLog(oneLine), bounded},
		{"1 GB log, go test -json", devNull, hugeLog(goTestEvents), bounded},

		{"snapshot, clean, 1,000 files", gitStatus, besideGitStatus(small, false, snapshot), nearGitStatus},
		{"snapshot, changed, 1,000 files", gitStatus, besideGitStatus(small, true, snapshot), nearGitStatus},
		{"editor, commit to notification", "", commitToNotification, timed(within(10 * time.Millisecond))},
		{"editor, processor for 20 s of idling", "closed at once", idleSidecar(20 * time.Second), timed(withinTimes(1, 20*time.Millisecond))},
		{"editor, start to dashboard, 1,000 files", gitStatus, besideGitStatus(small, true, firstAnswers), timed(within(300 * time.Millisecond))},

		{"loop_start, 100,000 episodes, a long goal", "", startLongGoal, quickSearch},
		{"snapshot, clean, 100,000 files", gitStatus, besideGitStatus(large, false, snapshot), nearGitStatus},
		{"snapshot, changed, 100,000 files", gitStatus, besideGitStatus(large, true, snapshot), nearGitStatus},
		{"editor, start to dashboard, 100,000 files", gitStatus, besideGitStatus(large, true, firstAnswers), untargeted},
		{"broker read, 100,000 files", "", asGuest(schema.BrokerInspect, brokerRead), quickRead},
		{"broker read, 100,000 files, frozen", "", asGuest(schema.BrokerReview, brokerRead), quickRead},
		{"broker read, 100,000 files, frozen, over HTTP", "", asGuest(schema.BrokerReview, brokerReadOverHTTP), quickRead},
		{"broker search, 100,000 files", "git grep", asGuest(schema.BrokerInspect, brokerSearch), nearGitGrep},
		{"broker search, 100,000 files, frozen", "git grep", asGuest(schema.BrokerReview, brokerSearch), nearGitGrep},
	}
}

func (e experiment) rowName(r row) string { return e.name + ": " + string(r.quantity) }

// choose keeps the rows whose name contains part, and the experiments that they need.
func choose(all []experiment, part string) []experiment {
	var chosen []experiment
	for _, each := range all {
		each.rows = slices.DeleteFunc(slices.Clone(each.rows), func(r row) bool { return !strings.Contains(each.rowName(r), part) })
		if len(each.rows) > 0 {
			chosen = append(chosen, each)
		}
	}
	return chosen
}
