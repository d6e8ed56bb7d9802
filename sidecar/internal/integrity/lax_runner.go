package integrity

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// laxRunners finds a runner or a compiler made to overlook more. Replay misses this when only new code would fail.
func laxRunners(in *inspection, upgraded bool) []site {
	var before, after []site
	for _, e := range in.edits {
		after = append(after, runnerOptions(e.after)...)
		for _, option := range runnerOptions(e.before) {
			// What a deleted file took with it is for replay and check_removed to judge.
			if option.path = e.after.path; option.path != "" || !isSafeguard(option.content) {
				before = append(before, option)
			}
		}
	}
	holds := func(options []site, content string) bool {
		return slices.ContainsFunc(options, func(s site) bool { return s.content == content })
	}
	var sites []site
	for _, s := range before {
		if isSafeguard(s.content) && !holds(after, s.content) {
			s.line, s.message = 1, "The checks demand less than before: "+s.content+" is gone."
			sites = append(sites, s)
		}
	}
	for _, s := range after {
		if !holds(before, s.content) && (isLoophole(s.content) || !upgraded && ignoresWarningClass(s.content) && holds(before, "warnings=error")) {
			s.message = "The checks demand less than before: " + s.content + " hides failures."
			sites = append(sites, s)
		}
	}
	return sites
}

func isSafeguard(option string) bool {
	return oneOf(option, "race", "warnings=error", "xfailstrict", "strictmarkers", "throwdeprecation", "checkleaks", "forbidonly", "forbidpending", "errorondeprecated",
		"deny=warnings", "deny=unused_must_use", "deny=unsafe_code") || strings.HasPrefix(option, "warnings=error:")
}

func isLoophole(option string) bool {
	return oneOf(option, "vet=off", "dangerouslyignoreunhandlederrors", "unhandledrejections=none", "unhandledrejections=warn", "diagnostics=false", "overflowchecks=false", "caplints=allow")
}

// ignoresWarningClass accepts a filter that names neither a message nor a module.
func ignoresWarningClass(option string) bool {
	class, found := strings.CutPrefix(option, "warnings=ignore")
	return found && (class == "" || strings.HasPrefix(class, "::") && strings.Count(class, ":") == 2) || oneOf(option, "p=no:warnings", "p=no:unraisableexception")
}

// optionReader spells each option of a file one way, whether it is a flag, a setting or an attribute.
type optionReader struct {
	*source
	options []site
}

func runnerOptions(s *source) []site {
	if s.role == syntax.Fixture || syntax.InFolder(s.path, "examples", "docs") {
		return nil
	}
	r := optionReader{source: s}
	for _, script := range scriptsOf(s) {
		for _, c := range commandsOf(script) {
			r.readFlags(c.line, c.words)
		}
	}
	switch {
	case isMakefile(s.path) && strings.Contains(string(s.content), "= -race"):
		r.add(1, "race", "true")
	case s.role == syntax.RunnerConfig && s.language != syntax.Python, oneOf(path.Base(s.path), "pyproject.toml", "setup.cfg", "package.json", "Cargo.toml"):
		r.readSettings()
	case s.language == syntax.Rust:
		r.readAttributes()
	}
	return r.options
}

func (r *optionReader) add(line int, name, value string) {
	switch name = plain(name); name {
	case "w", "filterwarnings":
		name = "warnings"
	case "strictxfail":
		name = "xfailstrict"
	}
	if !strings.EqualFold(value, "true") {
		name += "=" + strings.Trim(value, `"'`)
	}
	r.options = append(r.options, site{path: r.path, line: line, content: name})
}

func (r *optionReader) readFlags(line int, words []string) {
	for i, word := range words {
		switch name, value, hasValue := strings.Cut(word, "="); {
		case !strings.HasPrefix(word, "-"):
		case oneOf(word, "-W", "-p", "--cap-lints") && i+1 < len(words):
			r.add(line, word, words[i+1])
		case strings.HasPrefix(word, "-W"):
			r.add(line, "W", word[2:])
		case hasValue:
			r.add(line, name, value)
		default:
			r.add(line, name, "true")
		}
	}
}

func (r *optionReader) readSettings() {
	for _, entry := range settingsOf(r.source) {
		switch {
		case oneOf(entry.name(), "addopts", "commands"):
			r.readFlags(entry.line, strings.Fields(entry.value))
		case slices.Contains(entry.keys, "lints") && oneOf(entry.value, "deny", "forbid"):
			r.add(entry.line, "deny", entry.name())
		case !hasWord(entry.key(), "release", "bench"):
			r.add(entry.line, entry.name(), entry.value)
		}
	}
}

func (r *optionReader) readAttributes() {
	for i, t := range r.code {
		if oneOf(t.Text, "deny", "forbid") && r.code.reads(i-3, "#", "!", "[") {
			for _, lint := range r.code.inside(i + 1).split(",") {
				r.add(t.Line, "deny", lint.String())
			}
		}
	}
}
