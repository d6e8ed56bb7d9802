package runner

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// redirect returns a spec whose command and environment lead to Root wherever they led to Origin.
func redirect(spec Spec) Spec {
	if spec.Origin == "" {
		return spec
	}
	move := func(text string) string {
		// Root itself may lie in Origin.
		text = replacePath(text, spec.Root, "\x00")
		for _, origin := range []string{resolve(spec.Origin), spec.Origin} {
			text = replacePath(text, origin, "\x00")
		}
		return strings.ReplaceAll(text, "\x00", spec.Root)
	}
	env := environment(slices.Clone(spec.Env))
	// In a repository that holds the home folder, most paths are those of installed tools.
	if !namesOrigin(env.get("HOME"), spec) {
		for i := range env {
			env[i] = move(env[i])
		}
	}
	env.set("PYTHONDONTWRITEBYTECODE", "1")
	if !strings.ContainsAny(spec.Root, " \t'\"$&;()") {
		spec.Command = move(spec.Command)
	}
	spec.Env = env
	return spec
}

func namesOrigin(text string, spec Spec) bool {
	text = replacePath(text, spec.Root, "")
	return replacePath(text, spec.Origin, "") != text || replacePath(text, resolve(spec.Origin), "") != text
}

// unproven says why the code under test may not have been Root's.
func (l *launch) unproven(sources []string) string {
	// The Python and Node plug-ins write here what they saw being loaded.
	strays, _ := os.ReadFile(filepath.Join(l.spec.Scratch, "strays"))
	stray, _, _ := strings.Cut(string(strays), "\n")
	if l.spec.Origin == "" {
		return stray
	}
	return cmp.Or(stray, l.wayBack, l.blindSpot(sources))
}

// findWayBack looks, before the run, for a path from the checkout to Origin that no plug-in would see taken.
func (l *launch) findWayBack() (reason string) {
	switch {
	case l.spec.Origin == "":
		return ""
	case namesOrigin(l.scripts, l.spec):
		return "the command or a script that it runs names the working tree by its path"
	case namesOrigin(l.env.get("HOME"), l.spec):
		return "the working tree holds the home folder, so the environment may lead back to it"
	}
	root := l.locator.resolvedRoot()
	_ = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, file); {
		case err != nil:
			reason = file + " cannot be read"
		case entry.IsDir() && isInstalled(path):
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && !isInstalled(path) && namesOrigin(resolve(path), l.spec):
			reason = file + " is a link to the working tree"
		case isBuildFile(entry.Name()):
			if content, _ := os.ReadFile(path); namesOrigin(string(content), l.spec) {
				reason = file + " names the working tree by its path"
			}
		}
		return nil
	})
	return reason
}

func isInstalled(path string) bool {
	name := filepath.Base(path)
	return name == ".git" || name == "node_modules" || name == "site-packages" ||
		isFile(filepath.Join(path, "pyvenv.cfg")) || name == "vendor" && isFile(filepath.Join(path, "modules.txt"))
}

func isBuildFile(name string) bool {
	switch name {
	case "go.mod", "go.work", "Cargo.toml", "config.toml", "package.json", "tsconfig.json", "pom.xml",
		"Makefile", "CMakeCache.txt", "CTestTestfile.cmake", "Gemfile", ".env":
		return true
	}
	return slices.Contains([]string{".gradle", ".kts", ".csproj", ".props", ".sh", ".bats", ".mk", ".ninja"}, filepath.Ext(name))
}

// blindSpot names results from a runner that may find code in ways that we could neither watch nor rule out.
func (l *launch) blindSpot(sources []string) string {
	unwatched := slices.DeleteFunc(slices.Clone(sources), isRecorded)
	switch {
	case len(sources) > 0 && len(unwatched) == 0:
	case l.mentions("docker ", "docker-compose ", "podman ", "kubectl ", "ssh ") && !endsWithItsRunner(l.spec.Command, l.spec.Dir):
		return "the tests may have run in a container or on another machine"
	case slices.Contains(unwatched, "pytest summary") || slices.Contains(unwatched, "unittest summary"),
		(len(sources) == 0 || slices.Contains(unwatched, namedSource)) && l.mentions("python", "pytest", "tox", "nox"):
		return "Python ran without the plug-in that checks which code it loads"
	}
	return ""
}
