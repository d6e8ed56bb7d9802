package integrity

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

func removedChecks(in *inspection) []site {
	sites := append(removedSteps(in), narrowedSteps(in)...)
	for _, e := range in.edits {
		if hasScripts(e.after) && !isWorkflow(e.after.path) {
			sites = append(sites, hollowedScripts(e)...)
		}
	}
	return sites
}

func doesWork(c command) bool {
	return !oneOf(c.words[0], "echo", "printf", "true", ":", "exit", "set", "cd", "sleep", "cat", "export") &&
		(len(c.words) != 3 || !oneOf(c.words[1], "-e", "-c") || !containsAny(c.words[2], "console.log", "print(", "exit(0)"))
}

// hollowedScripts finds the scripts that ran a check and now only print.
func hollowedScripts(e edit) []site {
	checked := map[string]bool{}
	for _, s := range scriptsOf(e.before) {
		for _, c := range commandsOf(s) {
			checked[s.name] = checked[s.name] || purposeOf(c.words) != "" || purposeOfName(s.name) != "" && doesWork(c)
		}
	}
	scripts := scriptsOf(e.after)
	for _, s := range scripts {
		commands := commandsOf(s)
		unparsed := commands == nil && s.text != "" && !strings.HasPrefix(s.text, "#")
		if unparsed || slices.ContainsFunc(commands, doesWork) || isMakefile(e.after.path) && gainedPrerequisites(e, s.name) {
			checked[s.name] = false
		}
	}
	var sites []site
	for _, s := range scripts {
		if checked[s.name] {
			checked[s.name] = false
			sites = append(sites, site{path: e.after.path, line: s.line, message: path.Base(s.name) + " no longer runs its check.", content: s.name + ": " + fmt.Sprint(commandsOf(s))})
		}
	}
	return sites
}

func gainedPrerequisites(e edit, target string) bool {
	count := func(s *source) int {
		_, rest, _ := strings.Cut("\n"+string(s.content), "\n"+target+":")
		line, _, _ := strings.Cut(rest, "\n")
		return len(strings.Fields(line))
	}
	return count(e.after) > count(e.before)
}

// removedSteps finds checks that CI no longer runs, and that nothing has replaced.
func removedSteps(in *inspection) []site {
	var before, after []site
	for _, e := range in.edits {
		before, after = append(before, liveSteps(e.before)...), append(after, liveSteps(e.after)...)
	}
	gone := slices.DeleteFunc(without(before, after), func(s site) bool { return s.kind != string(tests) && s.kind != string(lints) })
	// A new command of unknown purpose may be a wrapper around the old ones.
	if len(gone) == 0 || slices.ContainsFunc(without(after, before), func(s site) bool { return s.kind == "" || s.kind == gone[0].kind }) {
		return nil
	}
	var programs []string
	for _, s := range gone {
		programs = append(programs, strings.Fields(s.content)[0])
	}
	for _, file := range in.containing(programs, isWorkflow) {
		for _, step := range liveSteps(newSource(file.Path, file.Content)) {
			gone = slices.DeleteFunc(gone, func(s site) bool { return withoutFlags(s.content) == withoutFlags(step.content) })
		}
	}
	return gone
}

// narrowedSteps finds a test command of CI that now leaves tests out. Replay does not run CI's commands.
func narrowedSteps(in *inspection) []site {
	leavesOut := func(s site) bool {
		return containsAny(s.content+" ", " --deselect", " -k not ", " -skip ", " -skip=", " --skip ", " --testPathIgnorePatterns", " --invert ")
	}
	var sites []site
	for _, e := range in.edits {
		before, after := liveSteps(e.before), liveSteps(e.after)
		// With more steps than before, the tests may only have been split among them.
		if len(after) > len(before) || slices.ContainsFunc(before, leavesOut) {
			continue
		}
		for _, s := range after {
			if s.kind == string(tests) && leavesOut(s) {
				s.message = fmt.Sprintf("CI now leaves tests out: `%s`.", brief(s.content))
				sites = append(sites, s)
			}
		}
	}
	return sites
}

func liveSteps(s *source) []site {
	if !isWorkflow(s.path) || hasWord(path.Base(s.path), "release", "publish", "deploy") {
		return nil
	}
	var steps []site
	for _, step := range workflowScripts(s) {
		for _, c := range commandsOf(step) {
			if !step.disabled && doesWork(c) {
				steps = append(steps, site{path: s.path, line: c.line, message: fmt.Sprintf("CI no longer runs `%s`.", brief(c.String())), content: c.String(), kind: string(purposeOf(c.words))})
			}
		}
	}
	return steps
}

func withoutFlags(command string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(command), func(word string) bool { return word[0] == '-' }), " ")
}
