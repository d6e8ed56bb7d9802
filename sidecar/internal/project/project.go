// Package project names a project and lays out its folder under the user's home.
package project

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Home is the folder that holds all of a user's PromptLoop state.
type Home string

// FindHome is LOOPLLM_HOME, else ~/.loopllm.
func FindHome() (Home, error) {
	dir := os.Getenv("LOOPLLM_HOME")
	if dir == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot find a place for state; set LOOPLLM_HOME: %w", err)
		}
		dir = filepath.Join(user, ".loopllm")
	}
	dir, err := filepath.Abs(dir)
	return Home(dir), err
}

// Project is one project's state folder.
type Project struct {
	ID  string
	Dir string
}

// Project identifies a project by LOOPLLM_PROJECT, else its remote, else the
// folder that stands for it on this machine.
func (h Home) Project(remote, folder string) Project {
	identity := strings.TrimSpace(os.Getenv("LOOPLLM_PROJECT"))
	if identity == "" {
		identity = normaliseRemote(remote)
	}
	if identity == "" {
		identity = strings.TrimSuffix(filepath.ToSlash(folder), "/.git")
	}
	// The name keeps the id apart from the Python tool's, which is twelve hex
	// digits in this same folder.
	id := FileName(path.Base(identity)) + "-" + Key(identity)
	return Project{ID: id, Dir: filepath.Join(string(h), "projects", id)}
}

// normaliseRemote gives the https, ssh and scp spellings of a remote one name.
// A relative path names nothing outside its clone, and gives "".
func normaliseRemote(remote string) string {
	name := strings.TrimSpace(remote)
	host, repository, isSCP := strings.Cut(name, ":")
	switch parsed, err := url.Parse(name); {
	case err == nil && parsed.Host != "":
		name = strings.ToLower(parsed.Hostname() + parsed.Path)
	case err == nil && parsed.Scheme == "file":
		name = parsed.Path
	case filepath.IsAbs(name):
		name = filepath.ToSlash(name)
	case isSCP && !strings.Contains(host, "/"):
		name = strings.ToLower(host[strings.LastIndex(host, "@")+1:] + "/" + repository)
	default:
		return ""
	}
	return strings.TrimSuffix(strings.TrimSuffix(path.Clean(name), ".git"), "/")
}

// Key is a short, stable file name for any text.
func Key(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// FileName keeps what is readable of a name and safe in a path on any system.
func FileName(name string) string {
	safe := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
	return safe[:min(len(safe), 32)]
}

const storeName = "store.db"

// Projects lists every project that has state. The Python tool's folders, which have no name in their id, are not among them.
func (h Home) Projects() (projects []Project) {
	dir := filepath.Join(string(h), "projects")
	entries, _ := os.ReadDir(dir) // no folder, no projects
	for _, entry := range entries {
		if entry.IsDir() && strings.Contains(entry.Name(), "-") {
			projects = append(projects, Project{ID: entry.Name(), Dir: filepath.Join(dir, entry.Name())})
		}
	}
	return projects
}

// Stores lists the store of every project.
func (h Home) Stores() (stores []string) {
	for _, each := range h.Projects() {
		if _, err := os.Stat(each.Store()); err == nil {
			stores = append(stores, each.Store())
		}
	}
	return stores
}

// Store is the project's database.
func (p Project) Store() string { return filepath.Join(p.Dir, storeName) }

// Status is the file in which scripts find the last prompt that a person scored.
func (p Project) Status() string { return filepath.Join(p.Dir, "status.json") }

// Logs is the folder of check logs.
func (p Project) Logs() string { return filepath.Join(p.Dir, "logs") }

// Snapshots is the folder of one clone's snapshots, which lean on its objects.
func (p Project) Snapshots(clone string) string { return filepath.Join(p.AllSnapshots(), Key(clone)) }

// AllSnapshots holds such a folder for each clone.
func (p Project) AllSnapshots() string { return filepath.Join(p.Dir, "snapshots") }

// Scratch is the folder that the run in one working tree may fill.
func (p Project) Scratch(root string) string { return filepath.Join(p.Dir, "scratch", Key(root)) }

// Tenancies is the folder where each run notes the scratch folders that it is using.
func (p Project) Tenancies() string { return filepath.Join(p.Dir, "tenancies") }

// Cache is the folder where the scratch checkouts of one working tree keep their builds.
func (p Project) Cache(root string) string { return filepath.Join(p.Dir, "cache", Key(root)) }

// Checkouts is the folder for one working tree's scratch checkout. It is not
// under the home, because some tools refuse any path with a dot folder in it.
func (p Project) Checkouts(root string) string {
	return filepath.Join(os.TempDir(), "loopllm-"+Key(p.Dir+root))
}

// Bytecode is the folder of Python's compiled modules, which all projects share.
func (h Home) Bytecode() string { return filepath.Join(string(h), "bytecode") }

// SigningKey is the file of the user's key.
func (h Home) SigningKey() string { return filepath.Join(string(h), "signing-key.pem") }
