package verify

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/scratch"
)

// tenancy is a run's note of its scratch folders. If the run is killed, any process can clear
// them by it, though the working tree has gone or the temporary folder is another one.
type tenancy struct {
	Root      string `json:"root"`
	Checkouts string `json:"checkouts"`
}

func (t tenancy) file(p project.Project) string {
	return filepath.Join(p.Tenancies(), project.Key(t.Root))
}

// begin leaves an empty scratch folder, and room for a checkout.
func (t tenancy) begin(p project.Project) error {
	if err := errors.Join(t.clear(p), os.MkdirAll(p.Tenancies(), 0o700)); err != nil {
		return err
	}
	note, _ := json.Marshal(t) // strings cannot fail
	if err := os.WriteFile(t.file(p), note, 0o600); err != nil {
		return err
	}
	return os.MkdirAll(p.Scratch(t.Root), 0o700)
}

func (t tenancy) clear(p project.Project) error {
	return errors.Join(scratch.Remove(p.Scratch(t.Root)), scratch.Remove(t.Checkouts))
}

func (t tenancy) end(p project.Project) error {
	if err := t.clear(p); err != nil {
		return err
	}
	return os.Remove(t.file(p))
}

// ClearAbandoned removes the scratch folders of a project's killed runs. What will not go is tried again next time.
// locked is the working tree whose run lock the caller holds, if any.
func ClearAbandoned(p project.Project, locked string) {
	eachAbandoned(p, locked, func(left tenancy) { _ = left.end(p) })
}

// Abandoned lists the folders that ClearAbandoned would remove.
func Abandoned(p project.Project) (folders []string) {
	eachAbandoned(p, "", func(left tenancy) { folders = append(folders, p.Scratch(left.Root), left.Checkouts) })
	return folders
}

func eachAbandoned(p project.Project, locked string, visit func(tenancy)) {
	notes, _ := os.ReadDir(p.Tenancies())
	for _, note := range notes {
		var left tenancy
		text, _ := os.ReadFile(filepath.Join(p.Tenancies(), note.Name()))
		// Whatever a note says, only a folder of this name is ours to remove.
		if json.Unmarshal(text, &left) != nil || filepath.Base(left.Checkouts) != filepath.Base(p.Checkouts(left.Root)) {
			continue
		}
		if left.Root == locked {
			visit(left)
		} else if lock := p.TryLock(runLock(left.Root)); lock != nil {
			visit(left)
			lock.Close()
		}
	}
}
