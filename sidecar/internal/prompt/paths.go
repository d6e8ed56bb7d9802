package prompt

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"loopllm/sidecar/internal/workspace"
)

// missing returns the paths that are surely not in the repository. It looks at
// nothing outside it, and gives any path that it cannot check the benefit of the doubt.
func missing(ctx context.Context, place workspace.Place, paths []string) (absent []string) {
	if place.Repo == nil {
		return nil
	}
	root, err := os.OpenRoot(place.Root)
	if err != nil {
		return nil
	}
	defer root.Close()
	isAbsent := func(name string) bool {
		_, err := root.Lstat(name)
		return errors.Is(err, fs.ErrNotExist)
	}
	for _, written := range paths {
		name := strings.ReplaceAll(written, `\`, "/")
		if filepath.IsAbs(written) {
			name = workspace.Inside(place.Root, written)
		}
		if !filepath.IsLocal(name) || strings.Contains(name, ":") || !isAbsent(name) {
			continue
		}
		// People name a file by its last parts.
		ending := path.Clean(name)
		if strings.Contains(name, "/") && path.Ext(ending) == "" {
			ending += "/"
		}
		if found, err := place.Repo.FindFile(ctx, ending); err == nil && (found == "" || isAbsent(found)) {
			absent = append(absent, written)
		}
	}
	return absent
}
