package detect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A step is one program that a script runs, with its arguments.
type step struct {
	words []string
	dir   string // where an earlier cd has led, relative to the package
}

func (s step) program() string { return path.Base(s.words[0]) }

func (s step) has(words ...string) bool {
	return slices.ContainsFunc(s.words[1:], func(word string) bool { return slices.Contains(words, word) })
}

// runs also sees a tool behind a launcher, such as npx or c8.
func (s step) runs(tools ...string) bool {
	return slices.ContainsFunc(s.words, func(word string) bool {
		return slices.Contains(tools, strings.TrimSuffix(path.Base(word), ".js"))
	})
}

// values lists what is given for any of the options, as "--a b" or "--a=b".
func (s step) values(options ...string) []string {
	var values []string
	for i, word := range s.words {
		option, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(options, option):
		case joined:
			values = append(values, value)
		case i+1 < len(s.words):
			values = append(values, s.words[i+1])
		}
	}
	return values
}

func (p *nodePackage) script(name string) string {
	text, _ := p.manifest.Scripts[name].(string)
	return text
}

// runScript is the command for a script. "bun test" would be Bun's own runner.
func (p *nodePackage) runScript(name string) string {
	if name == "test" && p.manager != "bun" {
		return p.manager + " test"
	}
	return p.manager + " run " + quote(name)
}

// expand lists all that a script runs, through its pre and post scripts and the scripts it calls.
func (p *nodePackage) expand(name string) []step {
	var steps []step
	scripts := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		for _, part := range []string{"pre" + name, name, "post" + name} {
			if scripts[part] || p.script(part) == "" {
				continue
			}
			scripts[part] = true
			for _, s := range parseScript(p.script(part)) {
				called, extra := p.calledScripts(s)
				if len(called) == 0 {
					steps = append(steps, s)
				}
				before := len(steps)
				for _, callee := range called {
					visit(callee)
				}
				if last := len(steps) - 1; last >= before {
					steps[last].words = append(steps[last].words, extra...)
				}
			}
		}
	}
	visit(name)
	return steps
}

// calledScripts lists the package's own scripts that a step runs, and the arguments it passes on.
func (p *nodePackage) calledScripts(s step) (called, arguments []string) {
	if s.leavesPackage() {
		return nil, nil
	}
	operands := slices.DeleteFunc(slices.Clone(s.words[1:]), func(word string) bool {
		return strings.HasPrefix(word, "-") || word == "run" || word == "run-script"
	})
	switch s.program() {
	case "npm", "pnpm", "yarn", "bun", "node":
		if len(operands) == 0 || s.program() == "bun" && !s.has("run") && operands[0] == "test" || s.program() == "node" && !s.has("--run") {
			return nil, nil
		}
		arguments = s.words[slices.Index(s.words, operands[0])+1:]
		operands = operands[:1]
	case "run-s", "run-p", "npm-run-all", "concurrently":
	default:
		return nil, nil
	}
	for name := range p.manifest.Scripts {
		if slices.ContainsFunc(operands, func(pattern string) bool { return namesScript(pattern, name) }) {
			called = append(called, name)
		}
	}
	slices.Sort(called)
	return called, arguments
}

// namesScript understands npm-run-all's globs, concurrently's "npm:" and pnpm's /expressions/.
func namesScript(pattern, name string) bool {
	if len(pattern) > 2 && pattern[0] == '/' && strings.HasSuffix(pattern, "/") {
		match, _ := regexp.MatchString(pattern[1:len(pattern)-1], name)
		return match
	}
	match, _ := path.Match(strings.TrimPrefix(strings.TrimPrefix(pattern, "npm:"), "npm run "), name)
	return match
}

func parseScript(script string) []step {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		// It may be written for cmd.exe.
		return []step{{words: strings.Fields(script)}}
	}
	var steps []step
	dir := ""
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			return true
		}
		var words []string
		for _, argument := range call.Args {
			word := strings.Trim(script[argument.Pos().Offset():argument.End().Offset()], `"'`)
			if len(words) > 0 || word != "cross-env" && word != "npx" && !strings.Contains(word, "=") {
				words = append(words, word)
			}
		}
		if len(words) == 2 && words[0] == "cd" {
			dir = path.Join(dir, words[1])
		} else if len(words) > 0 {
			steps = append(steps, step{words: words, dir: dir})
		}
		return true
	})
	return steps
}
