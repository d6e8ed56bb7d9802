package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/workspace"
)

// All stands for every host on this machine, at user scope.
const All = "all"

// Options say what to set up or take out.
type Options struct {
	// Place gives the project, and the home that keeps the record of installs.
	Place workspace.Place
	// Hosts are names from Names, or All. None means All.
	Hosts []string
	// UserScope keeps a named host out of the project's files, as All does.
	UserScope bool
	// Editor is a host that our extension runs in. The extension gives it the server, so it needs only hooks.
	Editor string
	// Binary is the absolute path that hosts will run. It defaults to ThisBinary.
	Binary string
	// Name is the server's. It defaults to loopllm; to Uninstall, none means every name that was installed.
	Name            string
	Provider, Model string

	Rules, NoHooks, Force, DryRun bool
}

// ThisBinary is the path by which the user ran us. A package manager's link
// outlives an upgrade, and the file behind it does not.
func ThisBinary() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	if typed, err := exec.LookPath(os.Args[0]); err == nil && sameFile(typed, running) {
		return filepath.Abs(typed)
	}
	return running, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (o *Options) complete() (err error) {
	names := []string{}
	for _, name := range o.Hosts {
		name = strings.ToLower(strings.TrimSpace(name))
		if name != All && !slices.Contains(Names(), name) {
			return fmt.Errorf("unknown host %q: use %s or %s", name, strings.Join(Names(), ", "), All)
		}
		names = append(names, name)
	}
	if o.Hosts = names; len(names) == 0 {
		o.Hosts = []string{All}
	}
	if o.Name != "" && !regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,31}$`).MatchString(o.Name) {
		return fmt.Errorf("the name %q will not do: hosts take up to 32 letters, digits, hyphens and underscores", o.Name)
	}
	if strings.ContainsFunc(o.Provider+o.Model, func(r rune) bool { return unicode.IsControl(r) || r == '"' }) {
		return errors.New("--provider and --model cannot hold a control character or a double quote")
	}
	if err := llm.CheckProvider(o.Provider); err != nil {
		return err
	}
	if o.Binary == "" {
		o.Binary, err = ThisBinary()
	} else if !filepath.IsAbs(o.Binary) {
		err = fmt.Errorf("the binary's path must be absolute, and %s is not", o.Binary)
	}
	return err
}

func (o Options) serverName() string { return cmp.Or(o.Name, program) }

func (o Options) launch() launch { return launch{o.Binary, o.Provider, o.Model} }

func (o Options) names(h host) bool { return slices.Contains(o.Hosts, h.name) }

func (o Options) covers(h host) bool { return o.names(h) || slices.Contains(o.Hosts, All) }
