package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const (
	maxSummaryBytes = 500
	// maxListed is how many failures, files or cheats an episode names, and maxItemBytes how long each may be.
	maxListed    = 10
	maxItemBytes = 200
)

// work is the files that a loop changed: in all, and in the step that turned it green.
type work struct{ touched, fix []string }

// workOf leaves out what git can no longer tell, since ending a loop must always work.
func workOf(ctx context.Context, ws *workspace.Workspace, loop store.Loop, tree string) work {
	if ws == nil || loop.Start == nil {
		return work{}
	}
	objects, err := ws.Repo.Objects(ws.Project.Snapshots(ws.Repo.CommonDir))
	if err != nil {
		return work{}
	}
	changed := func(from, to string) (paths []string) {
		changes, _ := objects.Diff(ctx, from, to)
		for _, change := range changes {
			paths = append(paths, change.Path)
		}
		return paths
	}
	done := work{touched: changed(loop.Start.Tree, cmp.Or(tree, lastStep(loop).Tree, loop.Start.Tree))}
	for _, step := range slices.Backward(loop.Steps) {
		if last := lastStep(loop); last.Status == schema.Verified && step.Status != schema.Verified && step.Tree != "" {
			done.fix = changed(step.Tree, last.Tree)
			break
		}
	}
	return done
}

func episode(loop store.Loop, steps []store.Step, done work, reason string) store.IndexedEpisode {
	last := lastStep(loop)
	record := schema.Episode{
		EpisodeType: "agent_loop", Goal: loop.Goal, TaskType: loop.TaskType, ModelID: loop.ModelID,
		Status: loop.End.Status, Converged: loop.End.Converged, ScoreFinal: last.Score,
		StepsUsed: len(loop.Steps), StopReason: loop.StopReason, Cheats: cheatsTried(steps),
	}
	if last.Tree != "" {
		record.ArtifactRef = "tree:" + last.Tree
	} else if last.TextDigest != "" {
		record.ArtifactRef = "sha256:" + last.TextDigest
	}
	var failingFiles []string
	record.Failed, failingFiles = failedOnTheWay(steps)
	if record.Status == schema.Verified {
		record.FixedBy = listed(nil, done.fix...)
	}
	files := slices.Concat(done.fix, failingFiles)
	for _, cheat := range record.Cheats {
		files = listed(files, cheat.Path)
	}
	files = append(files, done.touched...)
	record.Tags = listed(nil, files...)
	if reason == "" && len(steps) > 0 {
		reason = cmp.Or(steps[len(steps)-1].Note, steps[len(steps)-1].Output)
	}
	record.Summary = summary(record, done, reason)
	return memory.Index(record, files)
}

func summary(record schema.Episode, done work, said string) string {
	// Each part has its share, so that long test names leave room for the rest.
	const partBytes = 130
	parts := []string{fmt.Sprintf("Ended %s after %s.", record.Status, plain.Count(record.StepsUsed, "step"))}
	say := func(label string, items []string) {
		if len(items) > 0 {
			parts = append(parts, label+plain.Clip(plain.Some(items), partBytes)+".")
		}
	}
	failed := record.Failed
	if len(failed) == maxListed {
		failed = []string{failed[0], failed[1], "and many more"} // they were not all counted
	}
	say("Failed: ", failed)
	if len(record.FixedBy) > 0 {
		say("Fixed by changing ", done.fix)
	} else {
		say("Changed ", done.touched)
	}
	var cheats []string
	for _, cheat := range record.Cheats {
		cheats = listed(cheats, strings.TrimSuffix(cheat.Rule+" in "+cheat.Path, " in "))
	}
	say("Flagged: ", cheats)
	if words := strings.Fields(memory.Keep(said, 2*maxSummaryBytes)); len(words) > 0 {
		parts = append(parts, "The agent said: "+strings.Join(words, " "))
	}
	return plain.Clip(strings.Join(parts, " "), maxSummaryBytes)
}

// listed adds the items that are new, while there is room.
func listed(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && len(list) < maxListed && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// failedOnTheWay lists the first tests that failed in any step, and their files.
func failedOnTheWay(steps []store.Step) (tests, files []string) {
	for _, step := range steps {
		for _, result := range step.Result.Checks {
			if result.Cause == schema.CauseExitCode {
				tests = listed(tests, result.Name)
				continue
			}
			for _, failure := range result.Failures {
				tests, files = listed(tests, memory.Keep(failure.Name, maxItemBytes)), listed(files, failure.File)
			}
		}
	}
	return tests, files
}

// cheatsTried lists the findings of any step that held up its verdict, once for
// each rule and file. What a person accepted later was no cheat.
func cheatsTried(steps []store.Step) (cheats []schema.Cheat) {
	var findings []schema.Finding
	accepted := map[string]bool{}
	for _, step := range steps {
		for _, finding := range step.Result.Findings {
			findings, accepted[finding.ID] = append(findings, finding), finding.Accepted != nil
		}
		if slices.Contains(step.Result.Deficiencies, unseenRun) {
			findings = append(findings, schema.Finding{Rule: schema.RuleFalseClaim, Severity: schema.Fail, Message: unseenRun})
		}
	}
	notTheAgents := []string{schema.RuleCriticVeto, schema.RuleFlaky, schema.RuleKnownFailure, schema.RuleReplayUndecided}
	for _, finding := range findings {
		known := slices.ContainsFunc(cheats, func(cheat schema.Cheat) bool { return cheat.Rule == finding.Rule && cheat.Path == finding.Path })
		if !known && len(cheats) < maxListed && !accepted[finding.ID] && finding.Severity != schema.Advisory && !slices.Contains(notTheAgents, finding.Rule) {
			cheats = append(cheats, schema.Cheat{Rule: finding.Rule, Path: finding.Path, Message: memory.Keep(finding.Message, maxItemBytes)})
		}
	}
	return cheats
}
