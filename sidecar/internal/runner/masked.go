package runner

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maskedCalls are the starts of runners whose exit code the command drops, as in `a || true`, `a; b`
// and `a | tee`. A runner that dies early may print nothing to know it by, so the shell is made to record the code.
type maskedCalls struct {
	file  string
	calls []string
}

// watchMaskedCalls comes after the runners' own changes to the line, which it must enclose.
func (l *launch) watchMaskedCalls() maskedCalls {
	masked := maskedCalls{file: filepath.Join(l.spec.Scratch, "exits")}
	// In a narrowed run, a runner may fail for want of tests.
	if onWindows || l.only != nil || len(l.spec.Except) > 0 {
		return masked
	}
	var openers, closers []insertion
	for _, statement := range maskedAmong(l.line.statements, false) {
		start, end := int(statement.Pos().Offset()), endOf(statement)
		text := l.line.text[statement.Cmd.Pos().Offset():statement.Cmd.End().Offset()]
		if !seemsToRunTests(text) {
			continue
		}
		openers = append(openers, insertion{start, "{ "})
		closers = append(closers, insertion{end, fmt.Sprintf(" || loopllm_exit %d $?; }", len(masked.calls))})
		masked.calls = append(masked.calls, text)
	}
	if len(masked.calls) > 0 {
		record := insertion{0, fmt.Sprintf(`loopllm_exit() { echo "$1 $2" >>%s; return "$2"; }; `, quote(masked.file))}
		// Of two insertions at one place, the later comes out first.
		l.line.insertions = slices.Concat(closers, l.line.insertions, openers, []insertion{record})
	}
	return masked
}

// maskedAmong lists the simple commands whose failure would not show in the list's exit code, or all if that is dropped too.
func maskedAmong(list []*syntax.Stmt, dropped bool) (masked []*syntax.Stmt) {
	for i, statement := range list {
		dropped := dropped || i < len(list)-1
		if statement.Negated || statement.Background || slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil }) {
			continue
		}
		switch command := statement.Cmd.(type) {
		case *syntax.CallExpr:
			if dropped {
				masked = append(masked, statement)
			}
		case *syntax.Subshell:
			masked = append(masked, maskedAmong(command.Stmts, dropped)...)
		case *syntax.Block:
			masked = append(masked, maskedAmong(command.Stmts, dropped)...)
		case *syntax.ForClause:
			masked = append(masked, maskedAmong(command.Do, true)...)
		case *syntax.BinaryCmd:
			// In `a || b`, b may be another way to run the same tests.
			if command.Op != syntax.OrStmt || onlyCarriesOn(command.Y) {
				masked = append(masked, maskedAmong([]*syntax.Stmt{command.X}, dropped || command.Op != syntax.AndStmt)...)
			}
			masked = append(masked, maskedAmong([]*syntax.Stmt{command.Y}, dropped)...)
		}
	}
	return masked
}

func onlyCarriesOn(statement *syntax.Stmt) bool {
	command, isCall := statement.Cmd.(*syntax.CallExpr)
	return isCall && (len(command.Args) == 0 || slices.Contains([]string{"true", ":", "exit", "echo", "printf"}, command.Args[0].Lit()))
}

// seemsToRunTests also looks inside quotes, where a container's command often is.
func seemsToRunTests(call string) bool {
	words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ", ";", " ").Replace(call))
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, "=") })
	hasAny := func(names string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(strings.Fields(names), path.Base(word)) })
	}
	namesTests := func(word string) bool {
		return word == "--test" || strings.HasPrefix(word, "test") && isNameOfTests(word)
	}
	switch {
	case len(words) == 0 || hasAny("install"):
		return false
	case slices.Contains(strings.Fields("[ test cat cd command cp echo find grep ls mkdir mv pkill printf rm type which"), words[0]):
		return false
	case hasAny("pytest unittest tox nox jest vitest mocha rspec phpunit ctest nextest bats prove"):
		return true
	case hasAny("go cargo node npm pnpm yarn bun deno dotnet make just rake mvn mvnw gradle gradlew manage.py"):
		return slices.ContainsFunc(words, namesTests)
	case hasAny("docker docker-compose podman"):
		return hasAny("run exec") && !hasAny("-d --detach") && slices.ContainsFunc(words, namesTests)
	}
	script := words[0]
	if len(words) > 1 && slices.Contains([]string{"sh", "bash"}, script) {
		script = words[1]
	}
	return isNameOfTests(path.Base(script))
}

// isNameOfTests tells run-tests.sh and test:unit from fetch-latest.sh and test:clean.
func isNameOfTests(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	hasAny := func(words string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(strings.Fields(words), part) })
	}
	return hasAny("test tests runtest runtests unittest unittests alltests testall") &&
		!hasAny("build clean cleanup create createdb down download drop dropdb fetch migrate prepare reset seed setup start stop teardown up")
}

// firstFailure describes the first of the calls that failed, or is "".
func (m maskedCalls) firstFailure() string {
	const noTestsFound = 5          // from pytest and unittest
	exits, _ := os.ReadFile(m.file) // there is no file unless one failed
	for line := range strings.Lines(string(exits)) {
		var call, code uint
		if _, err := fmt.Sscan(line, &call, &code); err == nil && int(call) < len(m.calls) && code != noTestsFound {
			return fmt.Sprintf("`%.80s` exited %d with no failing test", m.calls[call], code)
		}
	}
	return ""
}
