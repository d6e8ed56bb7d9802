package integrity

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// script is shell text that a project runs: a file, a package script, a line of a recipe or a CI step.
type script struct {
	name, text string
	line       int
	shell      shellOptions
	// excuse says how the host of the script discards its failure, if it does.
	excuse string
	// disabled is a CI step that never runs.
	disabled bool
}

type shellOptions struct{ errexit, pipefail bool }

func isMakefile(file string) bool {
	return oneOf(strings.ToLower(path.Base(file)), "makefile", "gnumakefile", "justfile") || path.Ext(file) == ".mk"
}

func isShellFile(s *source) bool {
	firstLine, _, _ := bytes.Cut(s.content, []byte("\n"))
	return s.language == syntax.Shell || bytes.HasPrefix(firstLine, []byte("#!")) && hasWord(string(firstLine), "sh", "bash") || syntax.InFolder(s.path, ".husky")
}

func hasScripts(s *source) bool {
	return s.role != syntax.Fixture && (isWorkflow(s.path) || isMakefile(s.path) || path.Base(s.path) == "package.json" || isShellFile(s))
}

func scriptsOf(s *source) []script {
	switch {
	case !hasScripts(s):
		return nil
	case isWorkflow(s.path):
		return workflowScripts(s)
	case isMakefile(s.path):
		return recipes(string(s.content))
	case isShellFile(s):
		firstLine, _, _ := strings.Cut(string(s.content), "\n")
		options := shellOptions{errexit: strings.HasPrefix(firstLine, "#!") && strings.Contains(firstLine, " -e") || syntax.InFolder(s.path, ".husky")}
		return []script{{name: strings.TrimSuffix(s.path, path.Ext(s.path)), text: string(s.content), line: 1, shell: options}}
	}
	var scripts []script
	for _, entry := range settingsOf(s) {
		if len(entry.keys) == 2 && entry.keys[0] == "scripts" {
			scripts = append(scripts, script{name: entry.name(), text: entry.value, line: entry.line})
		}
	}
	return scripts
}

// recipes gives one script for each line of a recipe, since make gives each its own shell.
func recipes(makefile string) []script {
	var scripts []script
	lines := strings.Split(strings.ReplaceAll(makefile, "\r\n", "\n"), "\n")
	ignoresAll := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, ".IGNORE") })
	options := shellOptions{pipefail: strings.Contains(makefile, "pipefail")}
	target := ""
	for i := 0; i < len(lines); i++ {
		first, line := i, lines[i]
		for strings.HasSuffix(line, `\`) && i+1 < len(lines) {
			i++
			line = strings.TrimSuffix(line, `\`) + " " + lines[i]
		}
		if !strings.HasPrefix(line, "\t") && !strings.HasPrefix(line, "  ") {
			if name, _, found := strings.Cut(line, ":"); found && !strings.ContainsAny(name, "=#") && !strings.Contains(line, ":=") {
				target = strings.TrimSpace(name)
			}
			continue
		}
		text := strings.TrimLeft(line, "\t @+-")
		recipe := script{name: target, text: withoutVariables(text), line: first + 1, shell: options}
		if ignoresAll || strings.Contains(line[:len(line)-len(text)], "-") {
			recipe.excuse = "make is told to ignore its errors"
		}
		scripts = append(scripts, recipe)
	}
	return scripts
}

// withoutVariables turns $(GO) into go, which is usually what it holds, and $$ into $.
func withoutVariables(recipe string) string {
	var text strings.Builder
	for {
		before, after, found := strings.Cut(recipe, "$")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		if end := strings.IndexAny(after, ")} "); end > 1 && after[end] != ' ' && strings.ContainsRune("({", rune(after[0])) {
			text.WriteString(strings.ReplaceAll(strings.ToLower(after[1:end]), "_", "-"))
			recipe = after[end+1:]
		} else {
			text.WriteByte('$')
			recipe = strings.TrimPrefix(after, "$")
		}
	}
}
