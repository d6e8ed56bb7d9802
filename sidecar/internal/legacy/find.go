package legacy

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const storeName = "store.db"

// Find lists the old stores that bear on a place: the project's own, then the global ones.
func Find(place workspace.Place) []string {
	homes := []string{string(place.Home)}
	if user, err := os.UserHomeDir(); err == nil {
		homes = append(homes, filepath.Join(user, ".loopllm"), filepath.Join(user, ".cdv"))
	}
	var own, global, found []string
	for _, home := range homes {
		for _, identity := range identities(place) {
			own = append(own, filepath.Join(home, "projects", project.Key(identity), storeName))
		}
		global = append(global, filepath.Join(home, storeName))
	}
	for _, path := range append(own, global...) {
		if path, err := realFile(path); err == nil && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	return found
}

// identities are the texts that the Python tool may have hashed for a project's id. It
// took the first that there was, and a repository may have got its remote since.
func identities(place workspace.Place) []string {
	texts := []string{strings.TrimSpace(os.Getenv("LOOPLLM_PROJECT")), strings.TrimSpace(os.Getenv("CDV_PROJECT"))}
	if place.Repo != nil {
		texts = append(texts, place.Repo.Remote)
	}
	return slices.DeleteFunc(append(texts, place.Root), func(text string) bool { return text == "" })
}

// named resolves a store, or its folder, that a person named.
func named(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, storeName)
	}
	return realFile(path)
}

// realFile follows symlinks, because a database's log lies beside the real file.
func realFile(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", path)
	}
	return filepath.EvalSymlinks(path)
}

// Standing is how an old store relates to a project's.
type Standing int

// The standings of an old store.
const (
	NotImported Standing = iota
	ChangedSince
	UpToDate
)

// Examine says where an old store stands, without reading it or making a store.
func Examine(ctx context.Context, finder *workspace.Finder, place workspace.Place, path string) (Standing, error) {
	if _, err := os.Stat(place.DB); err != nil {
		return NotImported, nil
	}
	ws, err := finder.Enter(ctx, place)
	if err != nil {
		return NotImported, err
	}
	switch stamp, err := ws.Store.Imported(ctx, fingerprint("store", path)); {
	case stamp == nil:
		return NotImported, err
	case *stamp != store.FileStamp(path):
		return ChangedSince, nil
	}
	return UpToDate, nil
}
