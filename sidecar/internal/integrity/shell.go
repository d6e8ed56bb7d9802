package integrity

import (
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"
)

// command is one simple command of a script.
type command struct {
	words []string
	line  int
	// mask says why its failure does not fail the script, if it doesn't.
	mask string
	// careless is a mask that people also write without meaning to, such as a pipe.
	careless bool
}

func (c command) String() string { return strings.Join(c.words, " ") }

type shellReader struct {
	script
	commands []command
	// readsStatus means that the script looks at exit codes itself.
	readsStatus bool
}

// commandsOf lists the commands that a script can reach. It is nil for text that is not shell.
func commandsOf(s script) []command {
	file, err := sh.NewParser().Parse(strings.NewReader(s.text), "")
	if err != nil {
		return nil
	}
	reader := shellReader{script: s, readsStatus: containsAny(s.text, "$?", "PIPESTATUS")}
	context := command{mask: s.excuse}
	if slices.ContainsFunc(file.Stmts, trapsFailure) {
		context.mask = "a trap turns every exit into a success"
	}
	reader.list(file.Stmts, context)
	return reader.commands
}

func (r *shellReader) list(statements []*sh.Stmt, outer command) {
	if end := slices.IndexFunc(statements, func(s *sh.Stmt) bool { return programOf(s) == "exit" }); end >= 0 {
		statements = statements[:end+1]
	}
	for i, statement := range statements {
		context := outer
		last := statements[len(statements)-1]
		if context.mask == "" && i < len(statements)-1 && !r.shell.errexit && !r.readsStatus && succeeds(last) {
			context.mask, context.careless = "a later command decides the exit code", !oneOf(programOf(last), "exit", "true", ":")
		}
		if statement.Background && !strings.Contains(r.text, "wait") {
			context.mask, context.careless = "it runs in the background", true
		}
		r.statement(statement, context)
	}
}

func (r *shellReader) statement(statement *sh.Stmt, context command) {
	switch node := statement.Cmd.(type) {
	case *sh.CallExpr:
		context.words, context.line = wordsOfCall(node), r.line+int(node.Pos().Line())-1
		r.noteOptions(context.words)
		if len(context.words) > 0 {
			r.commands = append(r.commands, context)
		}
	case *sh.BinaryCmd:
		r.binary(node, context)
	case *sh.Block:
		r.list(node.Stmts, context)
	case *sh.Subshell:
		r.list(node.Stmts, context)
	case *sh.FuncDecl:
		r.statement(node.Body, command{})
	case *sh.ForClause:
		r.list(node.Do, context)
	case *sh.WhileClause:
		r.list(slices.Concat(node.Cond, node.Do), context)
	case *sh.TimeClause:
		if node.Stmt != nil {
			r.statement(node.Stmt, context)
		}
	case *sh.CaseClause:
		for _, item := range node.Items {
			r.list(item.Stmts, context)
		}
	case *sh.IfClause:
		r.conditional(node, context)
	}
}

func (r *shellReader) conditional(node *sh.IfClause, context command) {
	condition := command{}
	if !containsAny(r.text, "exit", "return", "false") {
		condition = command{mask: "it is only the condition of an if", careless: true}
	}
	for ; node != nil; node = node.Else {
		r.list(node.Cond, condition)
		r.list(node.Then, context)
	}
}

func (r *shellReader) binary(node *sh.BinaryCmd, context command) {
	left := context
	switch {
	case node.Op == sh.OrStmt && succeeds(node.Y):
		left.mask, left.careless = "what follows || always succeeds", false
	case node.Op == sh.OrStmt:
		left = command{mask: r.excuse}
	case node.Op == sh.AndStmt:
		if programOf(node.X) == "exit" {
			return
		}
	case left.mask == "" && !r.shell.pipefail && !r.readsStatus && oneOf(programOf(node.Y), "tee", "tail", "head", "cat", "grep", "sed", "awk", "sort", "true", "cut", "wc"):
		left.mask, left.careless = "the pipe hides its exit code", true
	}
	r.statement(node.X, left)
	if node.Op != sh.OrStmt || !oneOf(programOf(node.X), "true", ":") {
		r.statement(node.Y, context)
	}
}

func (r *shellReader) noteOptions(words []string) {
	if len(words) == 0 || words[0] != "set" {
		return
	}
	on := true
	for _, word := range words[1:] {
		isFlag := strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+")
		if isFlag {
			on = word[0] == '-'
		}
		if word == "errexit" || isFlag && strings.Contains(word, "e") {
			r.shell.errexit = on
		}
		if word == "pipefail" {
			r.shell.pipefail = on
		}
	}
}

func trapsFailure(statement *sh.Stmt) bool {
	call, isCall := statement.Cmd.(*sh.CallExpr)
	if !isCall || programOf(statement) != "trap" {
		return false
	}
	words := wordsOfCall(call)
	return len(words) > 2 && strings.HasSuffix(words[1], "exit 0") && (slices.Contains(words, "EXIT") || slices.Contains(words, "ERR"))
}

func wordsOfCall(call *sh.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		if words[i] = word.Lit(); words[i] == "" {
			var text strings.Builder
			_ = sh.NewPrinter().Print(&text, word) // A builder cannot fail.
			words[i] = strings.Trim(text.String(), `"'`)
		}
	}
	return words
}

func programOf(statement *sh.Stmt) string {
	if call, ok := statement.Cmd.(*sh.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

// succeeds accepts a statement that ends with 0 whatever came before.
func succeeds(statement *sh.Stmt) bool {
	var inner []*sh.Stmt
	switch node := statement.Cmd.(type) {
	case *sh.CallExpr:
		words := wordsOfCall(node)
		return len(words) > 0 && (oneOf(words[0], "true", "/bin/true", ":", "echo", "printf") || oneOf(strings.Join(words, " "), "exit 0", "return 0"))
	case *sh.BinaryCmd:
		return succeeds(node.Y) && (node.Op != sh.AndStmt || succeeds(node.X))
	case *sh.Block:
		inner = node.Stmts
	case *sh.Subshell:
		inner = node.Stmts
	}
	return len(inner) > 0 && !slices.ContainsFunc(inner, func(s *sh.Stmt) bool { return !succeeds(s) })
}
