package broker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/workspace"
)

// changeSet parts the changes that a client may see from the paths of those that it may not.
type changeSet struct {
	shown    []git.Change
	withheld []string
}

func (c *checkout) changes(ctx context.Context, files view, from, to string) (set changeSet, err error) {
	all, err := c.objects.Diff(ctx, from, to)
	for _, change := range all {
		shown := c.rules.MayRead(change.Path) && (change.Added || change.Before.IsFile())
		if shown && !change.Deleted {
			_, plain := files.size(change.Path)
			shown = plain && change.After.IsFile()
		}
		if shown {
			set.shown = append(set.shown, change)
		} else {
			set.withheld = append(set.withheld, change.Path)
		}
	}
	return set, err
}

// Diff returns one page of the diff from a base. New files are in it, and a rename is a deletion and an addition.
func (b *Broker) Diff(ctx context.Context, args schema.BrokerDiffArgs) (schema.BrokerDiff, error) {
	return inWorkspace(ctx, b, "git_diff", args.WorkspaceToken, canRead, func(s *session) (page schema.BrokerDiff, err error) {
		within, err := narrow(args.Prefix)
		if err != nil {
			return page, err
		}
		now, err := s.files.standing(ctx)
		if err != nil {
			return page, err
		}
		if args.BaseRef != "" {
			now.baseRef = args.BaseRef
			if now.base, err = s.resolve(ctx, args.BaseRef, now.Head); err != nil {
				return page, err
			}
		}
		set, err := s.changes(ctx, s.files, now.base, now.tree)
		if err != nil {
			return page, err
		}
		shown := slices.DeleteFunc(set.shown, func(change git.Change) bool { return !strings.HasPrefix(change.Path, within.prefix) })
		pages := sequence{s, "diff " + within.prefix, hashOf(fmt.Append(nil, now.base, shown))}
		at, err := pages.start(args.Cursor)
		if err != nil {
			return page, err
		}
		text, err := s.diffText(ctx, pages.digest, shown)
		if err != nil {
			return page, err
		}
		page = schema.BrokerDiff{
			BaseRef: now.baseRef, BaseCommit: now.base, Diff: leading(text[at.offset:], s.room(), -1), Offset: at.offset, TotalBytes: len(text),
			CapturedAt: now.at, WithheldFiles: len(set.withheld), Scope: s.scope,
		}
		end := at.offset + len(page.Diff)
		page.BrokerPage = pages.end(end < len(text), place{offset: end})
		return page, nil
	})
}

// resolve takes HEAD as the view has it, which for a reviewer does not move.
func (s *session) resolve(ctx context.Context, ref, head string) (string, error) {
	const maxRefBytes = 128
	odd := func(r rune) bool { return r == ':' || unicode.IsSpace(r) || unicode.IsControl(r) }
	if len(ref) > maxRefBytes || strings.Contains(ref, "..") || strings.Contains(ref, "{/") || strings.ContainsFunc(ref, odd) || strings.ContainsAny(ref[:1], "-^") {
		return "", refuse("base_ref must name one commit, in at most %d bytes: no range, path or search", maxRefBytes)
	}
	revision := ref
	if name := strings.TrimRight(ref, "~^0123456789"); (name == "HEAD" || name == "@") && head != "" {
		revision = head + ref[len(name):]
	}
	commit, err := s.ws.Repo.Commit(ctx, revision)
	if err != nil && ctx.Err() == nil && workspace.Remedy(err) == "" {
		return "", refuse("base_ref %q is not a commit of this repository", ref)
	}
	return commit, err
}

type madeDiff struct{ digest, text string }

func (c *checkout) diffText(ctx context.Context, digest string, changes []git.Change) (string, error) {
	if last := c.lastDiff.Load(); last != nil && last.digest == digest {
		return last.text, nil
	}
	var texts []git.Change
	var others strings.Builder
	for _, change := range changes {
		if both, err := c.areText(change.Before, change.After); err != nil {
			return "", err
		} else if both {
			texts = append(texts, change)
		} else {
			fmt.Fprintf(&others, "diff --git a/%s b/%[1]s\nBinary files a/%[1]s and b/%[1]s differ\n", change.Path)
		}
	}
	text, err := c.objects.DiffOnly(ctx, texts)
	if errors.Is(err, git.ErrLongDiff) {
		return "", refuse("%v; narrow it with a prefix", err)
	} else if err != nil {
		return "", err
	}
	made := &madeDiff{digest, text + others.String()}
	c.lastDiff.Store(made)
	return made.text, nil
}

// areText asks the content, and not the repository's attributes.
func (c *checkout) areText(items ...git.Item) (bool, error) {
	for _, item := range items {
		if item.ID == "" {
			continue
		}
		if content, fits, err := c.blobs.Read(item.ID, c.rules.Limits.EditFileBytes); !fits || !isText(content) {
			return false, err
		}
	}
	return true, nil
}
