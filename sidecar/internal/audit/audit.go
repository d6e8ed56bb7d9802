// Package audit says how a branch's commits were verified, moves their
// receipts, and is the gate that CI runs.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/workspace"
)

// DefaultLimit is how many commits an audit lists.
const DefaultLimit = 200

// Request says what to audit, and where receipts go.
type Request struct {
	// Since defaults to the default branch. On that branch itself, the newest commits are listed.
	Since string
	Limit int
	// Export is the file to write the range's receipts to, if any.
	Export      string
	Remote      string
	Fetch, Push bool
}

// Run audits the commits that HEAD has since a base, from the store, the audit file and the notes.
func Run(ctx context.Context, ws *workspace.Workspace, request Request) (schema.Audit, error) {
	if request.Limit < 1 {
		return schema.Audit{}, errors.New("the limit must be at least 1")
	}
	if request.Fetch {
		if err := ws.Repo.FetchNotes(ctx, request.Remote, union); err != nil {
			return schema.Audit{}, err
		}
	}
	c, err := localCoverer(ctx, ws, &request)
	if err != nil {
		return schema.Audit{}, err
	}
	request.Export = artifactPath(ws.Root, request.Export)
	if err := c.shelf.addFiles(ctx, slices.Compact([]string{artifactPath(ws.Root, git.AuditFile), request.Export})...); err != nil {
		return schema.Audit{}, err
	}
	if err := c.cover(ctx); err != nil {
		return schema.Audit{}, err
	}
	report := c.report(request.Since)
	report.Commits = report.Commits[:min(report.Total, request.Limit)]
	if report.Pauses, err = pauses(ctx, ws, c.span); err != nil {
		return schema.Audit{}, err
	}
	if report.Reviews, err = reviews(ctx, ws, c.span); err != nil {
		return schema.Audit{}, err
	}
	moved, err := move(ctx, ws, c, request)
	report.Notes = append(report.Notes, moved...)
	return report, err
}

// localCoverer sets request.Since if it defaults to a branch.
func localCoverer(ctx context.Context, ws *workspace.Workspace, request *Request) (*coverer, error) {
	heads, err := ws.Repo.Heads(ctx)
	if err != nil {
		return nil, err
	} else if len(heads) == 0 {
		return nil, errors.New("there is no commit to audit yet")
	}
	if request.Since == "" {
		branch, err := ws.Repo.DefaultBranch(ctx)
		if err != nil {
			return nil, err
		}
		if branch.Commit != heads[0] {
			request.Since = branch.Name
		}
	}
	var since string
	if request.Since != "" {
		if since, err = resolveBase(ctx, ws.Repo, request.Since, heads[0]); err != nil {
			return nil, err
		}
	}
	objects, err := ws.Repo.Objects(ws.Project.Snapshots(ws.Repo.CommonDir))
	if err != nil {
		return nil, err
	}
	c, err := newCoverer(ctx, ws.Repo, objects, since, heads, request.Limit)
	if err == nil {
		c.shelf.more = func(ids []string) ([]string, error) { return ws.Store.Receipts(ctx, ids) }
	}
	return c, err
}

func newCoverer(ctx context.Context, repo *git.Repo, objects *git.Objects, since string, heads []string, limit int) (*coverer, error) {
	c := &coverer{repo: repo, objects: objects, shelf: newShelf()}
	var err error
	if c.terms, err = readTerms(ctx, objects, since); err != nil {
		return nil, err
	}
	if c.span, err = readSpan(ctx, repo, since, heads, limit); err != nil {
		return nil, err
	}
	return c, c.shelf.addNotes(ctx, repo, c.span.trees())
}

func (c *coverer) report(revision string) schema.Audit {
	report := schema.Audit{Since: c.span.since, Head: c.span.head, Total: len(c.rows), Commits: []schema.AuditedCommit{}, Waivers: []schema.Finding{}}
	listed := map[string]bool{}
	for _, r := range c.rows {
		if r.Problem != "" {
			r.Fix = fmt.Sprintf("loopllm verify --commit %.12s", r.Commit)
			if revision != "" {
				r.Fix += " --since " + quote(revision)
			}
		}
		report.Commits = append(report.Commits, r.AuditedCommit)
		for _, each := range cmp.Or(r.Receipt, &schema.Receipt{}).Findings {
			if each.Accepted != nil && !listed[each.ID] {
				report.Waivers, listed[each.ID] = append(report.Waivers, each), true
			}
		}
	}
	if unreadable := c.shelf.broken[""]; unreadable != nil {
		report.Notes = append(report.Notes, "A receipt was passed over: "+unreadable.Error()+".")
	}
	return report
}

// quote keeps a branch's name from acting in a command that is pasted into a shell.
func quote(word string) string {
	quoted, err := syntax.Quote(word, syntax.LangPOSIX)
	if err != nil {
		return "REV"
	}
	return quoted
}
