package slop

import (
	"bytes"
	"slices"
	"strings"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/syntax"
)

// debugCalls lists a language's calls that only a debugging session wants, and those that print.
func debugCalls(language syntax.Language) (debuggers, printers []string) {
	switch language {
	case syntax.Go:
		return []string{"spew.Dump(", "runtime.Breakpoint("}, []string{"fmt.Println(", "fmt.Printf(", "fmt.Print(", "println("}
	case syntax.Python:
		return []string{"breakpoint(", "pdb.set_trace(", "ipdb.set_trace(", "pudb.set_trace("}, []string{"print(", "pprint("}
	case syntax.JavaScript:
		return []string{"debugger"}, []string{"console.log(", "console.debug(", "console.dir("}
	case syntax.Rust:
		return []string{"dbg!("}, []string{"println!(", "eprintln!("}
	case syntax.CLike:
		return []string{"Debugger.Break(", "var_dump("}, []string{"System.out.println(", "System.err.println(", "Console.WriteLine(", "println("}
	}
	return []string{"binding.pry", "binding.irb"}, nil
}

// call is a statement that starts with one of those.
type call struct {
	line     int
	name     string
	debugger bool
}

func changedCalls(v *changeset.Version) (calls []call) {
	debuggers, printers := debugCalls(v.Language)
	all := slices.Concat(debuggers, printers)
	if !v.ChangedHolds(all...) {
		return nil
	}
	code := v.Code()
	for i, token := range code {
		// A method or a definition may bear such a name. Rust's dbg! is an expression.
		starts := i == 0 || code[i-1].Line < token.Line && code[i-1].Text != "." || slices.Contains([]string{";", "{", ")"}, code[i-1].Text) || token.Text == "dbg"
		if token.Kind != syntax.Word || !starts || !v.Changed(token.Line) {
			continue
		}
		if at := slices.IndexFunc(all, func(name string) bool { return spells(code[i:], name) }); at >= 0 {
			calls = append(calls, call{token.Line, strings.TrimSuffix(all[at], "("), at < len(debuggers)})
		}
	}
	return calls
}

// spells reports whether the tokens start with the call. One without brackets must end its statement.
func spells(tokens []syntax.Token, name string) bool {
	rest := name
	for i, token := range tokens {
		var found bool
		if rest, found = strings.CutPrefix(rest, token.Text); !found {
			return false
		} else if rest == "" {
			return token.Text == "(" || i+1 == len(tokens) || tokens[i+1].Text == ";" || tokens[i+1].Line > token.Line
		}
	}
	return false
}

func debugLeftovers(files []*changeset.File) (sites []site) {
	moved := map[string]bool{}
	for _, f := range files {
		for _, old := range changedCalls(f.Before) {
			moved[strings.TrimSpace(f.Before.Lines[old.line-1])] = true
		}
	}
	for _, f := range files {
		if f.Kind != changeset.Source && f.Kind != changeset.Test && f.Kind != changeset.Tooling {
			continue
		}
		calls := changedCalls(f.After)
		isLibrary := len(calls) > 0 && f.Kind == changeset.Source && !speaksToPeople(f)
		for _, each := range calls {
			switch text := strings.TrimSpace(f.After.Lines[each.line-1]); {
			case moved[text]:
			case each.debugger:
				sites = append(sites, site{f.Path, each.line, each.name + " is left from debugging."})
			case soundsLikeDebugging(text) && f.Kind != changeset.Tooling && !isAskedFor(f.After, each.line, "debug", "verbose"):
				sites = append(sites, site{f.Path, each.line, "This " + each.name + " reads like a debugging message."})
			case isLibrary && !isAskedFor(f.After, each.line, "debug", "verbose", "print", "log", "show", "report", "display", "usage", "help", "dump", "warn", "main", "err", "listen"):
				sites = append(sites, site{f.Path, each.line, "This " + each.name + " is in code that did not print before."})
			}
		}
	}
	return sites
}

func soundsLikeDebugging(line string) bool {
	at := strings.IndexAny(line, "\"'`")
	said := strings.ToLower(strings.TrimLeft(line[at+1:], " [*=-"))
	first := said[:max(0, strings.IndexAny(said, " :]\"'`\\"))]
	return at >= 0 && (strings.Contains(line[at:], "DEBUG") && first == "debug" || slices.Contains([]string{"dbg", "xxx", "asdf", "wtf"}, first) ||
		slices.ContainsFunc([]string{"debug:", "debug]", `debug"`, "debug'", `here"`, "here'", "got here", "reached here"}, func(start string) bool { return strings.HasPrefix(said, start) }))
}

// speaksToPeople accepts a program's entry, and a file that printed already.
func speaksToPeople(f *changeset.File) bool {
	_, printers := debugCalls(f.After.Language)
	names := []string{"main", "cli", "cmd", "bin", "command", "commands", "console", "terminal", "output", "logger", "log", "logging", "repl", "program", "ui"}
	return syntax.InFolder(f.Path, names...) || slices.Contains(names, changeset.Stem(f.Path)) || bytes.HasPrefix(f.New, []byte("#!")) ||
		changeset.ContainsAny(string(f.Old), printers...) ||
		changeset.ContainsAny(string(f.New), "package main", "__main__", "fn main(", "fun main(", "void main(", " Main(", "sys.argv", "process.argv", "process.exit",
			"argparse", "import click", "typer", "cobra", "commander", "yargs", "clap::")
}

// isAskedFor looks for the words in the headers of the blocks around a line: its function, or a condition.
func isAskedFor(v *changeset.Version, line int, words ...string) bool {
	const reach = 200
	depth := indentOf(v.Lines[line-1])
	for i := line - 2; i >= max(0, line-reach) && depth > 0; i-- {
		if header := v.Lines[i]; strings.TrimSpace(header) != "" && indentOf(header) < depth {
			if depth = indentOf(header); changeset.ContainsAny(strings.ToLower(withoutResults(header)), words...) {
				return true
			}
		}
	}
	return false
}

// withoutResults drops a Go function's results, where error is no sign of anything.
func withoutResults(header string) string {
	if strings.HasPrefix(header, "func ") {
		return strings.ReplaceAll(header, "error", "")
	}
	return header
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
