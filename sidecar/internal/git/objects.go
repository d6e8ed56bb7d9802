package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// AuditFile is where receipts are committed. No snapshot or change holds it,
// so committing a receipt does not void it.
const AuditFile = ".loopllm/audit.json"

// Objects is a private object folder laid over a repository's own. Snapshots
// are written there, and can be compared with the repository's commits.
type Objects struct {
	repo *Repo
	dir  string
	git  client
	// namesOnly keeps snapshots from storing the content of files.
	namesOnly bool
}

// Objects lays dir over the repository's objects, creating it if needed.
func (r *Repo) Objects(dir string) (*Objects, error) {
	objects := filepath.Join(dir, "objects")
	if err := os.MkdirAll(objects, 0o700); err != nil {
		return nil, err
	}
	// Quoted, so that a path may hold the list separator.
	alternate := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(r.objects) + `"`
	git := r.git.withEnv("GIT_OBJECT_DIRECTORY="+objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+alternate)
	return &Objects{repo: r, dir: dir, git: git}, nil
}

// NamesOnly gives snapshots that can be compared but not read, since they copy no file.
func (o *Objects) NamesOnly() *Objects {
	light := *o
	light.namesOnly = true
	return &light
}

// Change is one path that differs between two trees.
type Change struct {
	Path      string
	Added     bool
	Deleted   bool
	Submodule bool
	// Content identifies both versions.
	Content       string
	Before, After Item
}

// Diff compares two commits or trees. An empty from stands for the empty tree.
func (o *Objects) Diff(ctx context.Context, from, to string) ([]Change, error) {
	if from == to {
		return nil, nil
	}
	from, err := o.orEmptyTree(ctx, from)
	if err != nil {
		return nil, err
	}
	records, err := o.withoutIndex().records(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none", from, to, "--")
	var changes []Change
	for i := 0; i+1 < len(records); i += 2 {
		// ":oldmode newmode oldid newid status", then the path.
		fields := strings.Fields(records[i][1:])
		if path := records[i+1]; path != AuditFile {
			changes = append(changes, Change{
				Path: path, Content: fields[2] + fields[3], Added: fields[4] == "A", Deleted: fields[4] == "D",
				Submodule: fields[0] == gitlinkMode || fields[1] == gitlinkMode,
				Before:    itemOf(fields[0], fields[2]), After: itemOf(fields[1], fields[3]),
			})
		}
	}
	return changes, err
}

// withoutIndex is for a list of what differs between trees. git would read the index first,
// which takes longer than the rest in a large repository.
func (o *Objects) withoutIndex() client {
	return o.git.withEnv("GIT_INDEX_FILE=" + filepath.Join(o.dir, "no-index"))
}

// TreeOf resolves a commit or tree to a tree.
func (o *Objects) TreeOf(ctx context.Context, id string) (string, error) {
	return o.git.line(ctx, "rev-parse", "--verify", id+"^{tree}")
}

// Has reports whether a tree has a file or folder.
func (o *Objects) Has(ctx context.Context, tree, path string) (bool, error) {
	id, err := o.git.lookUp(ctx, "rev-parse", "--quiet", "--verify", tree+":"+path)
	return id != "", err
}

func (o *Objects) orEmptyTree(ctx context.Context, id string) (string, error) {
	if id != "" {
		return id, nil
	}
	return o.git.line(ctx, "hash-object", "-t", "tree", "--stdin")
}
