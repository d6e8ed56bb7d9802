package replay

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// reach is what the checks' commands go through on their way to a runner, in either tree.
type reach struct {
	scripts map[string]bool
	// packageScripts holds names or patterns. They count in every package.json,
	// since a workspace passes a script's name on to its members.
	packageScripts map[string]bool
	makeTargets    map[string]map[string]bool
}

type follower struct {
	*change
	reach
	seen map[Command]bool
}

func (c *change) follow(commands []Command) reach {
	f := follower{c, reach{map[string]bool{}, map[string]bool{}, map[string]map[string]bool{}}, map[Command]bool{}}
	for _, command := range commands {
		f.line(path.Clean(command.Dir), command.Run, true)
	}
	return f.reach
}

// line reads shell text loosely: to find one script too many costs a run, no more.
// A script that another script calls is not direct, and may be the product.
func (f follower) line(dir, text string, direct bool) {
	if f.seen[Command{dir, text}] || len(f.seen) > 1000 {
		return
	}
	f.seen[Command{dir, text}] = true
	text = strings.NewReplacer("\\\n", " ", `"`, "", "'", "", "$(MAKE)", "make", "${MAKE}", "make", `$(dirname "$0")/`, "./").Replace(text)
	for _, statement := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(";&|\n()", r) }) {
		words := strings.Fields(strings.TrimLeft(statement, " \t@+-"))
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case words[0] == "cd" && len(words) > 1:
			dir = path.Join(dir, words[1])
		default:
			f.statement(dir, words, direct)
		}
	}
}

func (f follower) statement(dir string, words []string, direct bool) {
	runs := true
	for i, word := range words {
		flag, value, _ := strings.Cut(word, "=")
		if value == "" && i+1 < len(words) {
			value = words[i+1]
		}
		switch program := path.Base(word); {
		case oneOf(flag, "-c", "--config", "--config-file", "--rcfile", "-r", "--require", "--import", "--loader", "--test-reporter"):
			f.scripts[path.Join(dir, value)] = true
		case flag == "-p":
			f.scripts[path.Join(dir, strings.ReplaceAll(value, ".", "/")+".py")] = true
		case oneOf(program, "npm", "pnpm", "yarn", "bun", "turbo", "lerna", "nx", "run-s", "run-p", "npm-run-all", "concurrently", "--run"):
			f.packageManager(dir, words[i+1:])
		case oneOf(program, "make", "gmake"):
			f.make(dir, words[i+1:])
		case oneOf(program, "sh", "bash", "zsh", "source", "node", "tsx", "python", "python3", "exec", "env", "then", "do", "if") || i == 0 && word == ".":
			runs = true
		case runs && !strings.HasPrefix(word, "-") && !strings.Contains(word, "="):
			runs = false
			f.script(dir, word, direct)
		}
	}
}

func (f follower) script(dir, word string, direct bool) {
	if !strings.ContainsAny(word, "./") {
		return
	}
	name := path.Join(dir, word)
	isShell := syntax.LanguageOf(name) == syntax.Shell || path.Ext(name) == ""
	drivesTests := containsAny(strings.ToLower(path.Base(name)), "test", "check", "verify", "run", "spec") || oneOf(moduleOf(path.Base(name)), "ci", "env")
	if !drivesTests && (!direct || !isShell) {
		return
	}
	f.scripts[name] = true
	for _, content := range [][]byte{f.before(name), f.after(name)} {
		if isShell && !slices.Contains(content, 0) {
			f.line(dir, string(content), false)
		}
	}
}

func (f follower) packageManager(dir string, words []string) {
	for i, word := range words {
		if oneOf(word, "--prefix", "-C", "--dir", "--cwd") && i+1 < len(words) {
			dir = path.Join(dir, words[i+1])
		}
		if word = strings.TrimPrefix(word, "npm:"); oneOf(word, "t", "tst") {
			word = "test"
		}
		f.packageScripts[word], f.packageScripts["pre"+word], f.packageScripts["post"+word] = true, true, true
	}
	manifests := []string{path.Join(dir, "package.json")}
	for _, edited := range f.files {
		if path.Base(edited.name()) == "package.json" {
			manifests = append(manifests, edited.name())
		}
	}
	for _, manifest := range manifests {
		for _, content := range [][]byte{f.before(manifest), f.after(manifest)} {
			var parsed struct{ Scripts map[string]string }
			_ = json.Unmarshal(content, &parsed) // A broken manifest has no scripts to follow.
			for name, text := range parsed.Scripts {
				if f.reachesScript(name) {
					f.line(path.Dir(manifest), text, true)
				}
			}
		}
	}
}

func (r reach) reachesScript(name string) bool {
	for pattern := range r.packageScripts {
		if matches, _ := path.Match(pattern, name); matches {
			return true
		}
	}
	return false
}

func (f follower) make(dir string, words []string) {
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	var targets []string
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "-C" && i+1 < len(words):
			dir, i = path.Join(dir, words[i+1]), i+1
		case word == "-f" && i+1 < len(words):
			names, i = []string{words[i+1]}, i+1
		case !strings.HasPrefix(word, "-") && !strings.Contains(word, "="):
			targets = append(targets, word)
		}
	}
	for _, name := range names {
		f.makefile(dir, path.Join(dir, name), targets, 0)
	}
}

func (f follower) makefile(dir, name string, targets []string, depth int) {
	for _, content := range [][]byte{f.before(name), f.after(name)} {
		entries := parseMakefile(content)
		if f.makeTargets[name] == nil {
			f.makeTargets[name] = map[string]bool{}
		}
		for _, rule := range testRules(entries, targets) {
			for _, target := range rule.targets {
				f.makeTargets[name][target] = true
			}
			f.line(dir, string(content[rule.recipe:rule.end]), true)
		}
		for _, entry := range entries {
			if entry.include != "" && depth < 3 {
				f.makefile(dir, path.Join(dir, entry.include), targets, depth+1)
			}
		}
	}
}
