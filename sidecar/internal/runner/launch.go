package runner

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"loopllm/sidecar/internal/textfile"
)

//go:embed plugins/*/*.cjs plugins/*/*.py plugins/*/*.sh plugins/*/*.awk plugins/*/*.gradle
var plugins embed.FS

const (
	onWindows    = runtime.GOOS == "windows"
	maxScriptMiB = 1
	// resultsVariable names the folder that plug-ins record into, or is "off".
	resultsVariable = "LOOPLLM_RESULTS"
)

// launch is the command and environment that the runners adjust before the run.
type launch struct {
	spec    Spec
	line    *shellLine
	env     environment
	results string
	reports []*reportFiles
	// scripts is the text of the command and of the project files that it goes through.
	scripts string
	locator locator
	// only is the selection to apply, or nil to run everything.
	only *Selection
	// wayBack is a path from a scratch checkout to its origin.
	wayBack string
}

func newLaunch(spec Spec) (*launch, error) {
	spec = redirect(spec)
	l := &launch{
		spec: spec, line: parseShellLine(spec.Command), env: slices.Clone(spec.Env),
		results: filepath.Join(spec.Scratch, "results"), locator: newLocator(spec.Root, spec.Dir),
	}
	l.scripts = readScripts(spec, l.line)
	l.only, l.wayBack = l.usableSelection(), l.findWayBack()
	l.env.set(resultsVariable, l.results)
	if err := l.writeOrders(); err != nil {
		return nil, err
	}
	return l, os.MkdirAll(filepath.Join(l.results, nestedFolder), 0o700)
}

// install writes a folder of plug-ins to the scratch folder and returns its path.
func (l *launch) install(name string) (string, error) {
	files, err := fs.Sub(plugins, "plugins/"+name)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(l.spec.Scratch, "plugins", name)
	return folder, os.CopyFS(folder, files)
}

// expect notes which report files exist now, so that they don't count later.
func (l *launch) expect(files *reportFiles) {
	files.remember()
	l.reports = append(l.reports, files)
}

// mentions says whether the command, or a script that it goes through, holds any of the texts.
func (l *launch) mentions(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(l.scripts, text) })
}

// has says whether the working folder holds any of the files.
func (l *launch) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return isFile(filepath.Join(l.spec.Dir, name)) })
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readScripts looks one step behind the command, which is where projects set variables.
func readScripts(spec Spec, line *shellLine) string {
	indirections := map[string][]string{
		"make": {"GNUmakefile", "Makefile", "makefile"}, "just": {"justfile"}, "task": {"Taskfile.yml"},
		"npm": {"package.json"}, "pnpm": {"package.json"}, "yarn": {"package.json"}, "bun": {"package.json"},
	}
	text := spec.Command
	for _, word := range line.words {
		for _, name := range append(indirections[word], word) {
			if content, err := textfile.Read(filepath.Join(spec.Dir, name), maxScriptMiB); err == nil {
				text += "\n" + string(content)
			}
		}
	}
	return text
}
