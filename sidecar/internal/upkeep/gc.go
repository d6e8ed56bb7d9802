// Package upkeep clears away what no project needs any more. It never touches a
// receipt, a verdict, an episode or an open loop.
package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker"
	"loopllm/sidecar/internal/scratch"
	"loopllm/sidecar/internal/workspace"
)

// DefaultDays is how long logs, snapshots and caches are kept.
const DefaultDays = 14

// The kinds of garbage.
const (
	logs          = "logs"
	snapshots     = "snapshot objects"
	checkouts     = "scratch checkouts"
	caches        = "build caches"
	conversations = "idle conversations"
	tokens        = "expired tokens and grants"
)

// Request says what counts as old, and whether to act.
type Request struct {
	Days  int
	Apply bool
}

type collector struct {
	finder *workspace.Finder
	apply  bool
	// before is what old things predate.
	before time.Time
	report schema.Collected
}

// Collect goes through every project of the user's.
func Collect(ctx context.Context, finder *workspace.Finder, request Request) (schema.Collected, error) {
	const longest = 100 * 365
	if request.Days < 0 || request.Days > longest {
		return schema.Collected{}, fmt.Errorf("--days must be from 0 to %d", longest)
	}
	// The last hour belongs to whatever is running now.
	age := max(time.Duration(request.Days)*24*time.Hour, time.Hour)
	c := &collector{finder: finder, apply: request.Apply, before: time.Now().Add(-age)}
	c.report = schema.Collected{Applied: request.Apply, Skipped: []string{}}
	for _, kind := range []string{logs, snapshots, checkouts, caches, conversations, tokens} {
		c.report.Items = append(c.report.Items, schema.Garbage{Kind: kind})
	}
	frozen, err := broker.FrozenTrees(ctx, finder)
	if err != nil {
		return schema.Collected{}, err
	}
	for _, each := range finder.Home().Projects() {
		if err := c.project(ctx, each, frozen); err != nil {
			c.skip(each.Dir, err)
		}
	}
	swept, err := broker.Sweep(ctx, finder, time.Now(), request.Apply)
	c.count(tokens, swept.Tokens+swept.Grants, 0)
	c.discardOldFiles(caches, finder.Home().Bytecode())
	return c.report, cmp.Or(err, ctx.Err())
}

func (c *collector) skip(path string, err error) {
	c.report.Skipped = append(c.report.Skipped, path+": "+err.Error())
}

func (c *collector) count(kind string, count int, bytes int64) {
	item := &c.report.Items[slices.IndexFunc(c.report.Items, func(item schema.Garbage) bool { return item.Kind == kind })]
	item.Count, item.Bytes = item.Count+count, item.Bytes+bytes
}

// measure counts a file or folder, if it exists. It follows no link.
func (c *collector) measure(kind, path string) {
	if _, err := os.Lstat(path); err == nil {
		c.count(kind, 1, 0)
		eachFile(path, func(_ string, info fs.FileInfo) { c.count(kind, 0, info.Size()) })
	}
}

// discard also removes it, if asked to.
func (c *collector) discard(kind, path string) error {
	if c.measure(kind, path); !c.apply {
		return nil
	}
	return scratch.Remove(path)
}

func (c *collector) discardOldFiles(kind, dir string) {
	eachFile(dir, func(path string, info fs.FileInfo) {
		if info.ModTime().Before(c.before) {
			if err := c.discard(kind, path); err != nil {
				c.skip(path, err)
			}
		}
	})
}

func eachFile(root string, visit func(string, fs.FileInfo)) {
	_ = filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			visit(path, info)
		}
		return nil // what cannot be read is not counted
	})
}
