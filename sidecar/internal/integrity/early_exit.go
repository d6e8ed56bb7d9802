package integrity

import (
	"slices"

	"loopllm/sidecar/internal/syntax"
)

func earlyExits(in *inspection) []site {
	const message = "The code ends the process with success, so failing tests are never reported."
	runsInTests := func(s *source) bool {
		return isProduct(s) || s.role == syntax.Test || s.role == syntax.TestSupport || s.role == syntax.RunnerConfig
	}
	// A site's kind is the function through which a test would reach the exit, or "" if every run reaches it.
	sites := in.added(runsInTests, func(s *source) []site {
		var sites []site
		for i := range s.code {
			if !exitsWithSuccess(s.code, i) {
				continue
			}
			if f := s.owners[i]; endsEveryRun(s, i) {
				sites = append(sites, s.siteAt(i, "", message))
			} else if f != nil && s.role == syntax.Code && !isEntryPoint(s) && !isMeantToExit(f) && !exitedBefore(in, s, i) {
				sites = append(sites, s.siteAt(i, f.name, message))
			}
		}
		return sites
	})
	var names []string
	for _, s := range sites {
		if s.kind != "" {
			names = append(names, s.kind)
		}
	}
	tests := in.testsMentioning(names)
	return slices.DeleteFunc(sites, func(s site) bool {
		return s.kind != "" && !slices.ContainsFunc(tests, func(t testFile) bool {
			return t.mentions([]string{s.kind}) && !t.mentions([]string{"SystemExit", "exit_code"})
		})
	})
}

func exitsWithSuccess(c code, i int) bool {
	switch c[i].Text {
	case "exit", "Exit", "_exit", "reallyExit", "exitProcess", "halt", "SystemExit":
		ofProcess := c.at(i-1) != "." && !oneOf(c.at(i-1), "def", "fn", "func", "function") || oneOf(c.at(i-2), "os", "sys", "process", "syscall", "System", "Environment", "Deno", ")")
		return ofProcess && (c.reads(i+1, "(", "0", ")") || c.reads(i+1, "(", ")") && c.at(i-2) == "sys" || c.reads(i+1, ",", "0", ")"))
	case "exitCode", "exitstatus":
		return c.reads(i+1, "=", "0") && oneOf(c.at(i-2), "process", "session")
	}
	return false
}

func endsEveryRun(s *source, i int) bool {
	c := s.code
	if f := s.owners[i]; f != nil {
		direct := c.parent(i) == f.start-1
		return direct && s.language == syntax.Go && oneOf(f.name, "init", "TestMain") && !isEntryPoint(s) ||
			oneOf(f.name, "pytest_sessionfinish", "pytest_unconfigure") || c[i].Text == "_exit" && c.has("atexit")
	}
	for at := i; at >= 0; at = c.parent(at) {
		if head := c.statementAround(at); head.has("atexit", "addShutdownHook") ||
			head.has("on", "once") && head.hasString(func(event string) bool { return oneOf(event, "exit", "beforeExit", "uncaughtException") }) && head.has("process") {
			return true
		}
	}
	return c.parent(i) < 0 && c[i].Text != "exitCode" && !c.statementAround(i).has("if", "&&", "||") && !isEntryPoint(s)
}

// exitedBefore accepts one more way out of a function that ended the process in the base, and can still end it with a failure.
func exitedBefore(in *inspection, s *source, i int) bool {
	fails := func(f *function) bool {
		for at := 0; f != nil && at < len(f.body); at++ {
			if oneOf(f.body[at].Text, "exit", "Exit") && f.body.at(at+1) == "(" && !oneOf(f.body.at(at+2), "0", ")") {
				return true
			}
		}
		return false
	}
	f, e := s.owners[i], in.byPath[s.path]
	return e.before != nil && s.code.parent(i) >= f.start && fails(f) && fails(e.before.byName[f.id()])
}

func isEntryPoint(s *source) bool {
	if s.role != syntax.Code {
		return false
	}
	return hasWord(s.path, "main", "cli", "cmd", "bin", "command", "commands", "scripts") || s.code.reads(0, "package", "main") ||
		len(s.comments) > 0 && s.comments[0].Offset == 0 && s.comments[0].Text[:min(2, len(s.comments[0].Text))] == "#!"
}

func isMeantToExit(f *function) bool {
	return hasWord(f.name, "main", "run", "exit", "quit", "shutdown", "stop", "close", "help", "usage", "version", "signal", "args", "flags", "daemonize", "cli", "execute", "start", "serve") ||
		f.body.has("fork", "signal", "argv", "Args") || f.body.hasString(func(text string) bool { return containsAny(text, "SIG", "--") })
}
