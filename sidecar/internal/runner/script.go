package runner

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// StopAtFailure makes a command of several lines fail when one of them does, as it would in a CI file.
// A shell would heed only the last line's exit code, and cmd.exe would run only the first line.
func StopAtFailure(command string) string { return stopAtFailure(command, onWindows) }

func stopAtFailure(command string, forCmd bool) string {
	if !strings.Contains(strings.TrimSpace(command), "\n") {
		return command
	} else if forCmd {
		return joinForCmd(command)
	}
	line := parseShellLine(command)
	list := line.statements
	if len(list) < 2 || list[0].Pos().Line() == list[len(list)-1].Pos().Line() || strings.Contains(command, "set +e") {
		return command
	}
	// A script that reads an exit code must get as far as that.
	strict := !strings.Contains(command, "$?")
	for i, step := range list[:len(list)-1] {
		next := command[list[i+1].Pos().Offset():list[i+1].End().Offset()]
		if needsExit(step, strict) && !strings.Contains(next, "$?") && !strings.Contains(command[step.Pos().Offset():endOf(step)], "<<") {
			line.insertions = append(line.insertions, insertion{endOf(step), " || exit"})
		}
	}
	if strict {
		return "set -e; " + line.String()
	}
	return line.String()
}

// needsExit reports a step whose failure the shell would pass over. Even set -e forgives `a && b` and `! a`.
func needsExit(step *syntax.Stmt, strict bool) bool {
	if step.Background || step.Cmd == nil {
		return false
	}
	switch command := step.Cmd.(type) {
	case *syntax.CallExpr:
		return step.Negated || !strict
	case *syntax.BinaryCmd:
		return step.Negated || command.Op == syntax.AndStmt && !isCondition(command.X) || command.Op != syntax.AndStmt && !strict
	}
	return step.Negated
}

// isCondition reports a start such as that of `[ -f .env ] && . .env`, which may be false.
func isCondition(step *syntax.Stmt) bool {
	switch command := step.Cmd.(type) {
	case *syntax.BinaryCmd:
		return isCondition(command.X)
	case *syntax.CallExpr:
		return len(command.Args) > 0 && slices.Contains([]string{"[", "test", "command", "which", "type"}, command.Args[0].Lit())
	}
	_, isTest := step.Cmd.(*syntax.TestClause)
	return isTest
}

// endOf is where a statement's command and redirections end, before any semicolon.
func endOf(statement *syntax.Stmt) int {
	end := statement.Cmd.End().Offset()
	for _, redirect := range statement.Redirs {
		end = max(end, redirect.End().Offset())
	}
	return int(end)
}

func joinForCmd(command string) (joined string) {
	separator := ""
	for line := range strings.Lines(command) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		step := strings.TrimSuffix(strings.TrimSuffix(line, " \\"), " ^")
		joined, separator = joined+separator+step, " && "
		if step != line || slices.Contains([]byte("&|"), line[len(line)-1]) {
			separator = " "
		}
	}
	return joined
}
