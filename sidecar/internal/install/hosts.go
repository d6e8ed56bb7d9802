package install

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"loopllm/sidecar/internal/document"
)

// hosts is the table of agent hosts, in the order in which they are set up.
func hosts(m machine) []host {
	return []host{
		claudeCode(m), codex(m), gemini(m), copilot(m),
		cursor(m), vscode(m), antigravity(m), windsurf(m), claudeDesktop(m),
	}
}

// Names lists the hosts as --ide takes them.
func Names() []string {
	var names []string
	// Every command builds the help, and a relative home would have each host ask for the working folder.
	for _, h := range hosts(machine{home: os.DevNull}) {
		names = append(names, h.name)
	}
	return names
}

// host says where an agent host keeps its settings on this machine.
type host struct {
	name, title string
	// signs are files and folders, any of which shows that the host is here.
	signs []string
	// extensions are the folders where our extension may be, which brings its own server.
	extensions []string
	// servers are the user's files. projectServers takes their place when the host is named.
	servers        []serverFile
	projectServers *serverFile
	hooks          *hookFile
	// userRules and projectRules each list files in order of precedence.
	userRules, projectRules []rulesFile
	// reload is how a change takes effect, and approveHooks what else new hooks need.
	reload, approveHooks string
	// limit is what cannot be set up for this host.
	limit string
	// samples means that it lends its model to a server, which makes it a critic.
	samples bool
}

// machine is where a user's files are.
type machine struct {
	system, home string
	// project is the root of the repository, or else the working folder.
	project string
}

func thisMachine(project string) (machine, error) {
	home, err := os.UserHomeDir()
	return machine{runtime.GOOS, home, project}, err
}

func (m machine) inHome(names ...string) string {
	return filepath.Join(append([]string{m.home}, names...)...)
}

func (m machine) inProject(names ...string) string {
	return filepath.Join(append([]string{m.project}, names...)...)
}

// folder is the one that a variable names, else the usual one.
func folder(variable, usual string) string {
	path, _ := filepath.Abs(cmp.Or(os.Getenv(variable), usual)) // fails only without a working folder
	return path
}

// appData is where desktop programs keep their settings.
func (m machine) appData(name string) string {
	if m.system == "darwin" {
		return m.inHome("Library", "Application Support", name)
	}
	return m.dotConfig(name)
}

// dotConfig is appData for programs that treat macOS like Linux.
func (m machine) dotConfig(name string) string {
	if m.system == "windows" {
		return filepath.Join(folder("APPDATA", m.inHome("AppData", "Roaming")), name)
	}
	return filepath.Join(folder("XDG_CONFIG_HOME", m.inHome(".config")), name)
}

// shell is the one that runs a host's hooks, given which it uses on Windows.
func (m machine) shell(onWindows shell) shell {
	if m.system == "windows" {
		return onWindows
	}
	return posix
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// config is a file of a host's.
type config struct {
	path   string
	format document.Format
	// strict means that the host cannot read it with a comment or a trailing comma in it.
	strict bool
	// committed means that it belongs to the project.
	committed bool
}

func strictJSON(path ...string) config {
	return config{path: filepath.Join(path...), format: document.JSON{}, strict: true}
}

func lenientJSON(path ...string) config {
	return config{path: filepath.Join(path...), format: document.JSON{}}
}

// allServers are the files of both scopes.
func (h host) allServers() []serverFile {
	if h.projectServers == nil {
		return h.servers
	}
	return append(slices.Clip(h.servers), *h.projectServers)
}
