package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Commit is one commit of a log.
type Commit struct {
	ID, Subject string
	Parents     []string
	// Tree is what a snapshot of it would be: its tree without the audit file.
	// That need not exist as an object. StoredTree does.
	Tree, StoredTree string
}

// Log lists the commits that the revisions name, as git log would, children
// before parents. A limit of 0 is none. It starts at most five processes.
func (r *Repo) Log(ctx context.Context, limit int, revisions ...string) ([]Commit, error) {
	args := []string{"log", "-z", "--format=%H %T %P%n%s", "--no-notes"}
	if limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(limit))
	} else {
		args = append(args, "--topo-order")
	}
	records, err := r.git.records(ctx, slices.Concat(args, revisions, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	commits := make([]Commit, len(records))
	for i, record := range records {
		ids, subject, _ := strings.Cut(record, "\n")
		fields := strings.Fields(ids)
		commits[i] = Commit{ID: fields[0], Tree: fields[1], StoredTree: fields[1], Parents: fields[2:], Subject: subject}
	}
	return commits, r.leaveOutAuditFile(ctx, commits)
}

// History lists the ids of a commit and its ancestors, children before parents.
func (r *Repo) History(ctx context.Context, commit string) ([]string, error) {
	out, err := r.git.line(ctx, "rev-list", "--topo-order", commit, "--")
	return strings.Fields(out), err
}

// leaveOutAuditFile works the ids out itself, since git would need a process for each commit.
func (r *Repo) leaveOutAuditFile(ctx context.Context, commits []Commit) error {
	folder, file := path.Dir(AuditFile), path.Base(AuditFile)
	var names []string
	for _, commit := range commits {
		names = append(names, commit.StoredTree+":"+folder)
	}
	folders, err := r.git.read(ctx, "tree", names, maxTreeBytes)
	if err != nil {
		return err
	}
	var roots []string
	for i, commit := range commits {
		if bytes.Contains(folders[names[i]], []byte(" "+file+"\x00")) {
			roots = append(roots, commit.StoredTree)
		}
	}
	trees, err := r.git.read(ctx, "tree", roots, maxTreeBytes)
	for i := range commits {
		commit := &commits[i]
		if root := trees[commit.StoredTree]; root != nil {
			size := len(commit.ID) / 2
			var rest []byte // git has no empty folders
			if others := withEntry(folders[names[i]], size, file, nil); len(others) > 0 {
				rest = hashTree(others, size)
			}
			commit.Tree = hex.EncodeToString(hashTree(withEntry(root, size, folder, rest), size))
		}
	}
	return err
}

const maxTreeBytes = 512 << 20

// withEntry gives an entry of a tree object another id, or with none removes it.
// Each entry is "mode name", a NUL, and an id of that size.
func withEntry(tree []byte, size int, name string, id []byte) []byte {
	var edited []byte
	for len(tree) > 0 {
		end := bytes.IndexByte(tree, 0) + 1
		if end == 0 || end+size > len(tree) {
			break
		}
		if _, found, _ := bytes.Cut(tree[:end-1], []byte(" ")); string(found) != name {
			edited = append(edited, tree[:end+size]...)
		} else if id != nil {
			edited = slices.Concat(edited, tree[:end], id)
		}
		tree = tree[end+size:]
	}
	return edited
}

func hashTree(tree []byte, size int) []byte {
	sum := sha256.New()
	if size == sha1.Size {
		sum = sha1.New()
	}
	fmt.Fprintf(sum, "tree %d\x00%s", len(tree), tree)
	return sum.Sum(nil)
}
