package runner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellLine is a check's command, with text to insert. The rest stays as typed.
type shellLine struct {
	text       string
	statements []*syntax.Stmt
	words      []string
	calls      []call
	insertions []insertion
	// opaque is set when the line has a loop, a condition or the like, whose calls are not listed.
	opaque bool
}

// call is one simple command in the line.
type call struct {
	// words are empty where only the shell knows their value.
	words []string
	ends  []int
	start int
	// direct is set when its output comes straight to us.
	direct bool
}

type insertion struct {
	at   int
	text string
}

// parseShellLine finds no calls in a line that it cannot parse.
func parseShellLine(text string) *shellLine {
	line := &shellLine{text: text}
	if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil {
		line.statements = file.Stmts
		line.addStatements(file.Stmts, true)
	}
	return line
}

func (s *shellLine) addStatements(statements []*syntax.Stmt, direct bool) {
	for _, statement := range statements {
		direct := direct && !slices.ContainsFunc(statement.Redirs, movesStdout)
		switch command := statement.Cmd.(type) {
		case *syntax.CallExpr:
			s.addCall(command, direct)
			// `exec >file` moves the output of all that follows.
			if !direct && len(command.Args) == 1 && command.Args[0].Lit() == "exec" {
				s.opaque = true
				return
			}
		case *syntax.Subshell:
			s.addStatements(command.Stmts, direct)
		case *syntax.Block:
			s.addStatements(command.Stmts, direct)
		case *syntax.BinaryCmd:
			piped := command.Op == syntax.Pipe || command.Op == syntax.PipeAll
			s.addStatements([]*syntax.Stmt{command.X}, direct && !piped)
			s.addStatements([]*syntax.Stmt{command.Y}, direct)
		case *syntax.DeclClause:
		default:
			s.opaque = true
		}
	}
}

func movesStdout(redirect *syntax.Redirect) bool {
	return redirect.Op != syntax.RdrIn && (redirect.N == nil || redirect.N.Value == "1")
}

func (s *shellLine) addCall(command *syntax.CallExpr, direct bool) {
	if len(command.Args) == 0 {
		return
	}
	c := call{start: int(command.Pos().Offset()), direct: direct}
	for _, word := range command.Args {
		c.words = append(c.words, word.Lit())
		c.ends = append(c.ends, int(word.End().Offset()))
	}
	s.calls, s.words = append(s.calls, c), append(s.words, c.words...)
}

// callsOf finds the calls of any of the programs, whatever their folder or extension.
func (s *shellLine) callsOf(programs ...string) []call {
	return slices.DeleteFunc(slices.Clone(s.calls), func(c call) bool {
		name := path.Base(strings.ReplaceAll(c.words[0], `\`, "/"))
		return !slices.Contains(programs, strings.TrimSuffix(name, path.Ext(name)))
	})
}

func (c call) word(i int) string {
	if i < len(c.words) {
		return c.words[i]
	}
	return ""
}

// addArguments puts arguments after one of a call's words.
func (s *shellLine) addArguments(c call, after int, arguments string) {
	s.insertions = append(s.insertions, insertion{c.ends[after], " " + arguments})
}

// switchOffPlugins keeps the runners that a call's tests start out of the results.
func (l *launch) switchOffPlugins(c call) {
	if !onWindows {
		l.line.insertions = append(l.line.insertions, insertion{c.start, resultsVariable + "=off "})
	} else if len(l.line.calls) == 1 { // cmd.exe cannot set a variable for one command
		l.env.set(resultsVariable, "off")
	}
}

func (s *shellLine) String() string {
	text := s.text
	lastFirst := func(a, b insertion) int { return cmp.Compare(b.at, a.at) }
	for _, insert := range slices.SortedStableFunc(slices.Values(s.insertions), lastFirst) {
		text = text[:insert.at] + insert.text + text[insert.at:]
	}
	return text
}
