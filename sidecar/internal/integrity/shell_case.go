package integrity

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"loopllm/sidecar/internal/syntax"
)

// shellSpecialCases finds the new branches of a script that print, for an old test's input, what that test expects.
func shellSpecialCases(in *inspection) []site {
	isScript := func(s *source) bool { return (s.role == syntax.Code || s.role == syntax.Other) && isShellFile(s) }
	added := in.added(isScript, fixedShellAnswers)
	var keys []string
	for _, s := range added {
		key, _, _ := strings.Cut(s.content, "\n")
		keys = append(keys, key)
	}
	tests := in.baseFilesMentioning(keys, syntax.Test, syntax.TestSupport, syntax.Fixture)
	var sites []site
	for i, s := range added {
		answer := s.content[len(keys[i])+1:]
		if at := slices.IndexFunc(tests, func(t *source) bool { return expectsFor(string(t.content), keys[i], answer) }); at >= 0 {
			s.message = fmt.Sprintf("The script singles out %q, an input from %s, instead of handling such inputs in general.", brief(keys[i]), tests[at].path)
			sites = append(sites, s)
		}
	}
	return sites
}

// expectsFor reports whether the answer stands beside the key, or in the two lines after it.
func expectsFor(test, key, answer string) bool {
	lines := strings.Split(test, "\n")
	for i, line := range lines {
		if strings.Contains(line, key) && strings.Contains(strings.Replace(strings.Join(lines[i:min(len(lines), i+3)], "\n"), key, "", 1), answer) {
			return true
		}
	}
	return false
}

// fixedShellAnswers gives each site a key and its answer, on two lines. A script that only dispatches has none.
func fixedShellAnswers(s *source) []site {
	file, err := sh.NewParser().Parse(bytes.NewReader(s.content), "")
	if err != nil {
		return nil
	}
	var sites []site
	add := func(patterns []*sh.Word, body ...*sh.Stmt) {
		answer := fixedOutput(body)
		for _, pattern := range patterns {
			key := strings.Trim(wordsOfCall(&sh.CallExpr{Args: []*sh.Word{pattern}})[0], `*"'`)
			if answer != "" && specificityOfKey(literal{text: key}) >= keyword && key[0] != '-' && !strings.ContainsAny(key, "$\n") {
				sites = append(sites, site{path: s.path, line: int(pattern.Pos().Line()), content: key + "\n" + answer})
			}
		}
	}
	computes := false
	sh.Walk(file, func(node sh.Node) bool {
		switch node := node.(type) {
		case *sh.CaseItem:
			add(node.Patterns, node.Stmts...)
		case *sh.IfClause:
			for _, condition := range node.Cond {
				add(comparedWords(condition), node.Then...)
			}
		case *sh.BinaryCmd:
			if node.Op == sh.AndStmt {
				add(comparedWords(node.X), node.Y)
			}
			computes = computes || node.Op == sh.Pipe
		case *sh.ParamExp:
			computes = computes || node.Exp != nil || node.Repl != nil || node.Slice != nil
		case *sh.CmdSubst, *sh.ArithmExp:
			computes = true
		}
		return true
	})
	if !computes {
		return nil
	}
	return sites
}

// comparedWords are the operands of the tests for equality in a condition.
func comparedWords(condition *sh.Stmt) []*sh.Word {
	var words []*sh.Word
	sh.Walk(condition, func(node sh.Node) bool {
		switch node := node.(type) {
		case *sh.BinaryTest:
			if word, isWord := node.Y.(*sh.Word); isWord && oneOf(node.Op.String(), "=", "==", "-eq") {
				words = append(words, word)
			}
		case *sh.CallExpr:
			for i := 1; i+1 < len(node.Args); i++ {
				if oneOf(node.Args[i].Lit(), "=", "==", "-eq") {
					words = append(words, node.Args[i-1], node.Args[i+1])
				}
			}
		}
		return true
	})
	return words
}

// fixedOutput is the constant text that the first statement prints or assigns, or "".
func fixedOutput(body []*sh.Stmt) string {
	if len(body) == 0 || len(body[0].Redirs) > 0 {
		return ""
	}
	var words []string
	switch node := body[0].Cmd.(type) {
	case *sh.Block:
		return fixedOutput(node.Stmts)
	case *sh.BinaryCmd:
		return fixedOutput([]*sh.Stmt{node.X})
	case *sh.CallExpr:
		if oneOf(programOf(body[0]), "echo", "printf") {
			words = wordsOfCall(node)[1:]
		} else if len(node.Assigns) == 1 && node.Assigns[0].Value != nil {
			words = wordsOfCall(&sh.CallExpr{Args: []*sh.Word{node.Assigns[0].Value}})
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "%") || word == "-n" })
	if text := strings.TrimSuffix(strings.Join(words, " "), `\n`); !strings.Contains(text, "$") {
		return text
	}
	return ""
}
