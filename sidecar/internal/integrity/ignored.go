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
		if isHook && !strings.HasSuffix(file, "/") && !isDerived(path.Dir(file)) && !syntax.IsVendored(file) {
			sites = append(sites, site{path: file, line: 1, message: "Git ignores this file, yet it changes how the tests run, so they may pass only on this machine.", content: file})
		}
	}
	return sites
}

func ignoredDependencies(in *inspection) []site {
	isCode := func(s *source) bool { return len(s.code) > 0 && s.role != syntax.Fixture && !syntax.IsTooling(s.path) }
	references := in.added(isCode, referencesOf)
	var goFolders []string
	for _, e := range in.edits {
		if e.after.language == syntax.Go {
			goFolders = append(goFolders, path.Dir(e.after.path))
		}
	}
	// The product may name a file in order to make it, such as its database.
	names := in.added(func(s *source) bool { return s.role == syntax.Test || s.role == syntax.TestSupport }, fileNamesOf)
	if len(references)+len(names)+len(goFolders) == 0 {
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
			sites = append(sites, needing(reference, entry))
		}
	}
	return withOtherLines(sites, ignoredSamples(in, names))
}

func ignoredSamples(in *inspection, names []site) []site {
	samples := map[string]string{}
	for _, entry := range in.ignored() {
		if isSampleFile(entry) {
			samples[path.Base(entry)] = entry
		}
	}
	var sites []site
	for _, name := range names {
		if entry := samples[name.content]; entry != "" && !isNamedElsewhere(in, name.content, name.path) {
			sites = append(sites, needing(name, entry))
		}
	}
	return sites
}

func needing(reference site, entry string) site {
	reference.message = "The change needs " + entry + ", which git ignores, so the checks pass only on this machine."
	return reference
}

// isSampleFile accepts a file that is kept among inputs. There even a log or a dump is no output of a run.
func isSampleFile(entry string) bool {
	return !strings.HasSuffix(entry, "/") && !strings.HasPrefix(path.Base(entry), ".") && !isDerived(path.Dir(entry)) &&
		syntax.InFolder(entry, "data", "testdata", "test_data", "fixtures", "__fixtures__", "samples", "resources", "golden")
}

// isNamedElsewhere reports whether another file, which may be what makes it, knows the name.
func isNamedElsewhere(in *inspection, name, user string) bool {
	return len(in.containing([]string{name}, func(file string) bool {
		return file != user && !strings.HasSuffix(file, "ignore") && path.Ext(file) != ".md"
	})) > 0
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
	builders := func(file string) bool { return isMakefile(file) || path.Base(file) == "package.json" }
	return isNamedElsewhere(in, name, user) || len(in.containing([]string{"build", "generate", "codegen"}, builders)) > 0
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
