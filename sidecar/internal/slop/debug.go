package slop

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/syntax"
)

// loggers count only when what they say sounds like debugging.
func loggers() []string {
	return strings.Fields("log.Println( log.Printf( log.Print( fmt.Fprintln( fmt.Fprintf( console.error( console.warn( console.info( sys.stderr.write( sys.stdout.write(")
}

// debugCalls lists a language's calls that only a debugging session wants, and those that print.
func debugCalls(language syntax.Language) (debuggers, printers []string) {
	switch language {
	case syntax.Go:
		return []string{"spew.Dump(", "runtime.Breakpoint("}, []string{"fmt.Println(", "fmt.Printf(", "fmt.Print(", "println("}
	case syntax.Python:
		return []string{"breakpoint(", "pdb.set_trace(", "ipdb.set_trace(", "pudb.set_trace(", `__import__("pdb").set_trace(`, "__import__('pdb').set_trace("}, []string{"print(", "pprint("}
	case syntax.JavaScript:
		return []string{"debugger"}, []string{"console.log(", "console.debug(", "console.dir(", "console.trace(", "console.table("}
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
	all := slices.Concat(debuggers, printers, loggers())
	if !v.ChangedHolds(all...) {
		return nil
	}
	code := v.Code()
	for i, token := range code {
		// A method or a definition may bear such a name. Rust's dbg! is an expression.
		starts := i == 0 || code[i-1].Line < token.Line && code[i-1].Text != "." || token.Text == "dbg" ||
			slices.Contains([]string{";", "{", ")", "=>", "&&", "else"}, code[i-1].Text) || v.Language == syntax.Python && code[i-1].Text == ":"
		if token.Kind != syntax.Word || !starts || !v.Changed(token.Line) {
			continue
		}
		if at := slices.IndexFunc(all, func(name string) bool { return spells(code[i:], name) }); at >= 0 {
			if logger := at >= len(debuggers)+len(printers); !logger || soundsLikeDebugging(v.Lines[token.Line-1]) {
				calls = append(calls, call{token.Line, strings.TrimSuffix(all[at], "("), at < len(debuggers)})
			}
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
			case soundsLikeDebugging(text) && f.Kind != changeset.Tooling && !isAskedFor(f.After, each.line, "debug verbose"):
				sites = append(sites, site{f.Path, each.line, "This " + each.name + " reads like a debugging message."})
			case isLibrary && !isAskedFor(f.After, each.line, "debug verbose print log show report display usage help dump warn main err listen catch except"):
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
		slices.ContainsFunc([]string{"debug:", "debug]", `debug"`, "debug'", "debug here", `here"`, "here'", "got here", "reached here"}, func(start string) bool { return strings.HasPrefix(said, start) }) ||
		first == "here" && len(said) > 5 && unicode.IsDigit(rune(said[5])))
}

// speaksToPeople accepts a program's entry, and a file that printed already.
func speaksToPeople(f *changeset.File) bool {
	_, printers := debugCalls(f.After.Language)
	names := []string{"main", "cli", "cmd", "bin", "command", "commands", "console", "terminal", "output", "logger", "log", "logging", "repl", "program", "ui"}
	return syntax.InFolder(f.Path, names...) || slices.Contains(names, changeset.Stem(f.Path)) || bytes.HasPrefix(f.New, []byte("#!")) ||
		slices.ContainsFunc(printers, func(name string) bool { return holdsCall(string(f.Old), name) }) ||
		changeset.ContainsAny(string(f.New), "package main", "__main__", "fn main(", "fun main(", "void main(", " Main(", "sys.argv", "process.argv", "process.exit",
			"argparse", "import click", "typer", "cobra", "commander", "yargs", "clap::")
}

// holdsCall does not take Blueprint( for print(.
func holdsCall(text, name string) bool {
	parts := strings.Split(text, name)
	return slices.ContainsFunc(parts[:len(parts)-1], func(before string) bool { return strings.TrimRightFunc(before, unicode.IsLetter) == before })
}

// isAskedFor looks for the words in the headers of the blocks around a line: its function, or a condition.
func isAskedFor(v *changeset.Version, line int, words string) bool {
	const reach = 200
	depth := indentOf(v.Lines[line-1])
	for i := line - 2; i >= max(0, line-reach) && depth > 0; i-- {
		if header := v.Lines[i]; strings.TrimSpace(header) != "" && indentOf(header) < depth {
			if depth = indentOf(header); says(withoutResults(header), strings.Fields(words)) {
				return true
			}
		}
	}
	return false
}

var namePart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`) })

// says finds log in logRows and logging, but not in login or catalog.
func says(header string, words []string) bool {
	return slices.ContainsFunc(namePart().FindAllString(header, -1), func(part string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			ending, starts := strings.CutPrefix(strings.ToLower(part), word)
			return starts && slices.Contains([]string{"", "s", "f", "ln", "ed", "er", "ger", "or", "ors", "ing", "ings", "ging", "ion"}, ending)
		})
	})
}

// withoutResults drops a Go function's results, where error is no sign of anything.
func withoutResults(header string) string {
	if strings.HasPrefix(header, "func ") {
		return strings.ReplaceAll(header, "error", "")
	}
	return header
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
