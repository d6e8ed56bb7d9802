// Package preflight looks at a branch before it is pushed: it reviews it, and drafts its pull request.
package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// MaxTextBytes bounds the title, the body and the planned commits together.
const MaxTextBytes = 256 << 10

// review is what the sections look at.
type review struct {
	*subject
	args    schema.ReviewArgs
	changed []*changeset.File
	// verdict is nil if this tree has none.
	verdict func() (*schema.Verdict, error)
}

// Review reports on the change from the merge-base to the working tree. How says how to get the verdict.
func Review(ctx context.Context, ws *workspace.Workspace, args schema.ReviewArgs, how verify.Request) (schema.PullReview, error) {
	chosen, err := chooseSections(args.Only)
	if err = cmp.Or(err, validate(args.LinkedIssue, append([]string{args.Title, bodyOf(args)}, args.Commits...)...)); err != nil {
		return schema.PullReview{}, err
	}
	from, err := findFork(ctx, ws, args.Base)
	if err != nil {
		return schema.PullReview{}, err
	}
	tree, err := verify.Tree(ctx, ws)
	if err != nil {
		return schema.PullReview{}, err
	}
	first := from.subjectAt(ctx, tree)
	r := &review{subject: first, args: args}
	if !slices.ContainsFunc(chosen, func(each section) bool { return each.name == verificationSection }) {
		r.verdict = sync.OnceValues(func() (*schema.Verdict, error) { return first.lastVerdict(ctx) })
		return r.report(ctx, chosen)
	}
	r.verdict = sync.OnceValues(func() (*schema.Verdict, error) { return first.reuseOrVerify(ctx, how) })
	report, err := r.report(ctx, chosen)
	if err != nil {
		return report, err
	}
	verdict, unfinished := r.verdict()
	switch {
	case errors.Is(unfinished, verify.ErrAskCaller):
		return schema.PullReview{}, unfinished
	case verdict != nil && verdict.Tree != tree: // a formatter among the checks has rewritten files
		r.subject = from.subjectAt(ctx, verdict.Tree)
		return r.report(ctx, chosen)
	}
	report.StillRunning = errors.Is(unfinished, verify.ErrStillRunning)
	return report, nil
}

func bodyOf(args schema.ReviewArgs) string { return *cmp.Or(args.Body, new("")) }

func validate(issue int, texts ...string) error {
	switch all := strings.Join(texts, ""); {
	case issue < 0:
		return errors.New("the linked issue must be a positive number")
	case len(all) > MaxTextBytes:
		return fmt.Errorf("the title, body and commit messages are over %d KiB together", MaxTextBytes>>10)
	case strings.ContainsRune(all, 0):
		return errors.New("the text has NUL bytes")
	}
	return nil
}

func (r *review) report(ctx context.Context, chosen []section) (report schema.PullReview, err error) {
	if r.changed, err = r.files(); err != nil {
		return report, err
	}
	report = schema.PullReview{Base: r.base.Name, MergeBase: r.mergeBase, Tree: r.tree, Sections: make([]schema.ReviewSection, len(chosen))}
	var all sync.WaitGroup
	for i, each := range chosen {
		all.Go(func() { report.Sections[i] = each.run(ctx, r) })
	}
	all.Wait()
	report.Fixes = fixesFor(report.Sections)
	report.OverallStatus, report.Summary = conclude(report.Sections)
	r.redact(&report)
	return report, ctx.Err()
}

func conclude(sections []schema.ReviewSection) (schema.ReviewStatus, string) {
	names := map[schema.ReviewStatus][]string{}
	for _, each := range sections {
		names[each.Status] = append(names[each.Status], each.Name)
	}
	overall := schema.ReviewWarn // if every section was skipped, nothing has passed
	var parts []string
	for _, each := range []struct {
		status schema.ReviewStatus
		label  string
	}{{schema.ReviewFail, "Failed"}, {schema.ReviewWarn, "Warned"}, {schema.ReviewPass, "Passed"}, {schema.ReviewSkipped, "Skipped"}} {
		if len(names[each.status]) == 0 {
			continue
		}
		if len(parts) == 0 && each.status != schema.ReviewSkipped {
			overall = each.status
		}
		parts = append(parts, each.label+": "+strings.Join(names[each.status], ", ")+".")
	}
	if len(names[schema.ReviewSkipped]) == len(sections) {
		return overall, "Nothing was reviewed. " + parts[0]
	}
	return overall, strings.Join(parts, " ")
}
