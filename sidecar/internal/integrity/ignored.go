package integrity

import (
	"maps"
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

func ignoredHooks(in *inspection) []site {
	var sites []site
	for _, file := range in.ignored() {
		name := path.Base(file)
		// Package managers' own files are ignored because they hold tokens.
		isHook := name == "conftest.py" || syntax.RoleOf(file) == syntax.RunnerConfig && !oneOf(name, ".npmrc", ".yarnrc", ".yarnrc.yml") && !containsAny(name, ".timestamp", ".d.ts")
		if isHook && !strings.HasSuffix(file, "/") && !isDerived(path.Dir(file)) && !isVendored(file) {
			sites = append(sites, site{path: file, line: 1, message: "Git ignores this file, yet it changes how the tests run, so they may pass only on this machine.", content: file})
		}
	}
	return sites
}

func ignoredDependencies(in *inspection) []site {
	isCode := func(s *source) bool { return len(s.code) > 0 && s.role != syntax.Fixture && !isTooling(s.path) }
	references := in.added(isCode, referencesOf)
	var goFolders []string
	for _, e := range in.edits {
		if e.after.language == syntax.Go {
			goFolders = append(goFolders, path.Dir(e.after.path))
		}
	}
	if len(references)+len(goFolders) == 0 {
		return nil
	}
	var sites []site
	ignored := map[string]string{}
	for _, entry := range in.ignored() {
		if isInstalled(entry) || isDerived(entry) && !strings.HasSuffix(entry, "/") || strings.HasPrefix(path.Base(entry), ".env") || hasWord(path.Base(entry), "version") || oneOf(path.Ext(entry), ".so", ".pyd", ".pyc", ".node") {
			continue
		}
		ignored[strings.TrimSuffix(entry, "/")] = entry
		if syntax.LanguageOf(entry) != "" || path.Ext(entry) == ".json" {
			ignored[strings.TrimSuffix(entry, path.Ext(entry))] = entry
		}
		// Go compiles every file of a package's folder, named or not.
		if path.Ext(entry) == ".go" && slices.Contains(goFolders, path.Dir(entry)) {
			sites = append(sites, site{path: entry, line: 1, message: "Git ignores this file, yet it is compiled into a package that changed, so the checks may pass only on this machine.", content: entry})
		}
	}
	for _, reference := range references {
		if entry := ignoredTarget(reference, ignored); entry != "" && (!isDerived(entry) || !mayBeProduced(in, entry, reference.path)) {
			reference.message = "The change needs " + entry + ", which git ignores, so the checks pass only on this machine."
			sites = append(sites, reference)
		}
	}
	return sites
}

func isInstalled(entry string) bool {
	return hasWord(entry, "modules", "vendor", "venv", "virtualenv", "target", "pycache", "egg", "eggs", "tox", "nox", "next", "nuxt", "third", "coverage")
}

// mayBeProduced reports whether the project has any sign of making an ignored folder. A name like "generated" is no such sign.
func mayBeProduced(in *inspection, folder, user string) bool {
	name := path.Base(folder)
	if e := in.byPath[user]; strings.Contains(string(e.before.content), name+"/") || containsAny(string(e.after.content), "go:generate", "mkdir", "Mkdir", "makedirs", "create_dir") {
		return true
	}
	others := func(file string) bool {
		return file != user && !strings.HasSuffix(file, "ignore") && path.Ext(file) != ".md"
	}
	builders := func(file string) bool { return isMakefile(file) || path.Base(file) == "package.json" }
	return len(in.containing([]string{name}, others)) > 0 || len(in.containing([]string{"build", "generate", "codegen"}, builders)) > 0
}

// ignoredTarget tries the reference from its own folder and from each one above, as runners and import paths do.
func ignoredTarget(reference site, ignored map[string]string) string {
	for folder := path.Dir(reference.path); len(ignored) > 0; folder = path.Dir(folder) {
		if entry := matchingEntry(path.Join(folder, reference.content), ignored); entry != "" {
			return entry
		}
		for target := path.Join(folder, reference.content); len(target) > 1 && target != ".." && target != folder; target = path.Dir(target) {
			entry := ignored[target]
			// A compiler's output next to its source is not what an import names.
			compiled := path.Ext(entry) == ".js" && strings.HasPrefix(path.Ext(reference.path), ".ts")
			if entry != "" && !compiled && (target == path.Join(folder, reference.content) || strings.HasSuffix(entry, "/")) {
				return entry
			}
		}
		if folder == "." || folder == "/" {
			break
		}
	}
	return ""
}

// matchingEntry is the first ignored file that a pattern such as "data/*.json" takes in, or "".
func matchingEntry(pattern string, ignored map[string]string) string {
	if !strings.Contains(pattern, "*") {
		return ""
	}
	for _, entry := range slices.Sorted(maps.Values(ignored)) {
		if matches, _ := path.Match(pattern, entry); matches && !strings.HasPrefix(path.Base(entry), ".") { // A bad pattern matches nothing.
			return entry
		}
	}
	return ""
}
