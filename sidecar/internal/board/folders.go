package board

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/fsnotify/fsnotify"
)

// watchNewFolders watches all below the folders that have appeared. On Linux, VS Code's own watcher
// stays deaf to a folder that came inside a new one, as with mkdir -p or a checkout, and an edit there
// would leave a verdict green. Each folder is watched before it is read, so that nothing slips between.
func (p *project) watchNewFolders() {
	p.mu.Lock()
	ws, level := p.ws, p.newFolders
	p.newFolders = nil
	p.mu.Unlock()
	if len(level) == 0 || ws.Repo == nil || runtime.GOOS != "linux" {
		return
	}
	if p.folderWatcher == nil {
		watcher, err := fsnotify.NewWatcher()
		if err != nil {
			p.turnDeaf("new folders", err)
			return
		}
		p.folderWatcher = watcher
		p.workers.Go(func() { p.followFolders(watcher) })
	}
	// A watch moves with its folder, but keeps the old name.
	for _, folder := range p.folderWatcher.WatchList() {
		if !isFolder(folder) {
			_ = p.folderWatcher.Remove(folder) // it may have gone by itself
		}
	}
	for len(level) > 0 {
		var below []string
		for _, name := range counted(p.ctx, ws, level) {
			folder := filepath.Join(ws.Root, name)
			_ = p.folderWatcher.Add(folder) // it has gone again, or the watches have run out, of which VS Code warns
			below = append(below, foldersIn(folder)...)
		}
		level = below
	}
}

func (p *project) followFolders(watcher *fsnotify.Watcher) {
	defer watcher.Close()
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-watcher.Errors: //nolint:errcheck // events were lost, and the look makes up for them
		case event := <-watcher.Events:
			if event.Has(fsnotify.Create) && isFolder(event.Name) {
				p.mu.Lock()
				p.newFolders = append(p.newFolders, event.Name)
				p.mu.Unlock()
			}
		}
		p.touch()
	}
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func foldersIn(folder string) (folders []string) {
	entries, _ := os.ReadDir(folder) // git cannot read it either
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(folder, entry.Name()))
		}
	}
	return folders
}
