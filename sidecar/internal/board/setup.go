package board

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/install"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/workspace"
)

// thisEditor is the host that the extension runs in.
const thisEditor = "vscode"

// Initialize refuses an editor of another release, whose types may differ.
func (w *Window) Initialize(_ context.Context, args schema.InitializeArgs) (schema.VersionReport, error) {
	if args.Version != schema.Version {
		return schema.VersionReport{}, fmt.Errorf("the extension is version %s and loopllm is version %s; they must be the same", args.Version, schema.Version)
	}
	_ = install.UpdateStableBinary(w.Finder.Home()) // the window can do without, and the next one tries again
	return schema.VersionReport{Version: schema.Version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}, nil
}

// usersPlace stands for the user, and for no project.
func (w *Window) usersPlace() (workspace.Place, error) {
	home, err := os.UserHomeDir()
	return workspace.Place{Root: home, Home: w.Finder.Home()}, err
}

// Hosts lists the agent hosts.
func (w *Window) Hosts(context.Context, schema.Done) (schema.Hosts, error) {
	place, err := w.usersPlace()
	if err != nil {
		return schema.Hosts{}, err
	}
	hosts, err := install.Hosts(install.Options{Place: place, UserScope: true, Editor: thisEditor})
	return schema.Hosts{Hosts: hosts}, err
}

// Install sets agent hosts up for the user, with a binary that outlives this extension's folder.
func (w *Window) Install(_ context.Context, args schema.InstallArgs) (schema.InstallReport, error) {
	if len(args.Hosts) == 0 {
		return schema.InstallReport{}, errors.New("name at least one host")
	}
	place, err := w.usersPlace()
	if err != nil {
		return schema.InstallReport{}, err
	}
	binary, err := install.StableBinary(place.Home)
	if err != nil {
		return schema.InstallReport{}, err
	}
	return install.Run(install.Options{Place: place, Hosts: args.Hosts, UserScope: true, Binary: binary, Editor: thisEditor})
}

// ChooseCritic makes one of the editor's models the user's critic. No model takes only such a choice back.
func (w *Window) ChooseCritic(_ context.Context, args schema.CriticArgs) (schema.Done, error) {
	home := string(w.Finder.Home())
	current, err := llm.LoadSettings(home, "", "")
	switch {
	case err != nil:
	case args.Model != "":
		err = llm.SaveCritic(home, llm.Settings{Provider: llm.ProviderEditor, Model: args.Model})
	case current.Provider == llm.ProviderEditor:
		err = llm.SaveCritic(home, llm.Settings{Provider: llm.ProviderAgent})
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range w.projects {
		p.refresh()
	}
	return schema.Done{}, err
}
