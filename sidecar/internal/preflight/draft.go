package preflight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prtext"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// draft is what a pull request is written from.
type draft struct {
	*subject
	publisher
	changed []*changeset.File
	// said holds the commits' messages, and pending the uncommitted files.
	said, pending []string
	// verdict is nil if this tree has none.
	verdict *schema.Verdict
}

// Draft writes a pull request from the diff, the commits and this tree's verdict. It runs no check and opens nothing.
func Draft(ctx context.Context, ws *workspace.Workspace, args schema.DraftArgs) (schema.PullDraft, error) {
	d, err := gatherDraft(ctx, ws, args)
	if err != nil {
		return schema.PullDraft{}, err
	}
	rules, err := d.rules()
	if err != nil {
		return schema.PullDraft{}, err
	}
	result := schema.PullDraft{Title: d.title(args.Title), Template: rules.usualTemplate(), Status: schema.Unverified, Warnings: d.warnings()}
	if args.Template != "" {
		if result.Template = rules.namedTemplate(args.Template); result.Template == "" {
			return result, fmt.Errorf("there is no template %.80q; the repository has %s", args.Template, cmp.Or(strings.Join(rules.templates, ", "), "none"))
		}
	} else if result.Template == "" && len(rules.templates) > 0 {
		result.Warnings = append(result.Warnings, "No template was filled, since there are several; name one of "+plain.Some(rules.templates)+".")
	}
	if d.verdict != nil {
		result.Status = d.verdict.Status
	}
	body := rules.template(result.Template).Fill(prtext.Content{
		Summary: d.summary(result.Title), Changes: d.changes(), Testing: d.evidence(), Issues: d.closes(args.LinkedIssue), Proven: d.proven(),
	})
	result.Body = printable(body)

	if result.Base, err = ws.Repo.BranchName(ctx, d.base.Name); err != nil {
		return result, err
	}
	result.Command = "gh pr create"
	if result.Base != "" {
		result.Command += " --base " + quoted(result.Base)
	} else {
		result.Warnings = append(result.Warnings, "The base is not a branch, so the command names none.")
	}
	result.Command += " --title " + quoted(result.Title) + " --body " + quoted(result.Body)
	return result, nil
}

func gatherDraft(ctx context.Context, ws *workspace.Workspace, args schema.DraftArgs) (*draft, error) {
	if err := validate(args.LinkedIssue, args.Title); err != nil {
		return nil, err
	}
	from, err := findFork(ctx, ws, args.Base)
	if err != nil {
		return nil, err
	}
	tree, err := verify.Tree(ctx, ws)
	if err != nil {
		return nil, err
	}
	d := &draft{subject: from.subjectAt(ctx, tree)}
	var errs [5]error
	d.changed, errs[0] = d.files()
	d.said, errs[1] = d.messages()
	d.pending, errs[2] = d.uncommitted()
	d.verdict, errs[3] = d.lastVerdict(ctx)
	_, errs[4] = d.leaks()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	} else if len(d.changed) == 0 {
		return nil, fmt.Errorf("nothing differs from %s, so there is no pull request to write", from.base.Name)
	}
	d.publisher = publisher{root: ws.Root, hide: d.redactor(args.Title)}
	return d, nil
}

func (d *draft) warnings() []string {
	warnings := []string{}
	if all, _ := d.leaks(); slices.ContainsFunc(all.found, func(each leak) bool { return each.severity() != schema.ReviewNote }) {
		warnings = append(warnings, "The branch seems to hold a secret. Run `loopllm review-pr --only secrets` before you push.")
	}
	if d.verdict == nil {
		warnings = append(warnings, "This tree has no verdict. Run `loopllm review-pr` or `loopllm verify`, then draft again.")
	} else if d.verdict.Status != schema.Verified {
		warnings = append(warnings, "The verdict is "+string(d.verdict.Status)+", and the body says so.")
	}
	if len(d.pending) > 0 {
		warnings = append(warnings, "The draft describes uncommitted work in "+plain.Count(len(d.pending), "file")+". Commit it, then draft again.")
	}
	return warnings
}

// printable leaves nothing that a terminal would have to alter, so the printed command is the real one.
func printable(text string) string {
	lines := strings.Split(strings.ToValidUTF8(text, ""), "\n")
	for i, line := range lines {
		lines[i] = plain.Inline(line)
	}
	return strings.Join(lines, "\n")
}

func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
