package preflight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/check"
	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prtext"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const (
	maxTitleBytes       = 200
	maxExplanationBytes = 2000
	// maxDrafted bounds each list in a body.
	maxDrafted = 20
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
		result.Warnings = append(result.Warnings, "No template was filled, since there are several; name one of "+verify.Some(rules.templates)+".")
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
		warnings = append(warnings, "The draft describes uncommitted work in "+check.Count(len(d.pending), "file")+". Commit it, then draft again.")
	}
	return warnings
}

// subjects are those of the commits that say something.
func (d *draft) subjects() (subjects []string) {
	for _, message := range d.said {
		if subject := prtext.Subject(message); !prtext.IsGeneric(subject) && !prtext.IsUnfinished(subject) {
			subjects = append(subjects, subject)
		}
	}
	return slices.Compact(subjects)
}

// title prefers a feature or a fix to the commits that prepare for it.
func (d *draft) title(given string) string {
	subjects := d.subjects()
	if at := slices.IndexFunc(subjects, func(subject string) bool {
		return strings.HasPrefix(subject, "feat") || strings.HasPrefix(subject, "fix")
	}); at > 0 {
		subjects = subjects[at:]
	}
	main := d.changed[max(0, slices.IndexFunc(d.changed, func(f *changeset.File) bool { return f.Kind == changeset.Source }))]
	fromFiles := "Update " + main.Name
	if others := len(d.changed) - 1; others > 0 {
		fromFiles += " and " + check.Count(others, "other file")
	}
	title := cmp.Or(strings.TrimSpace(given), append(subjects, fromFiles)[0])
	return plain.Clip(printable(strings.Join(strings.Fields(d.scrub(title)), " ")), maxTitleBytes)
}

func (d *draft) summary(title string) string {
	subjects := d.subjects()
	if len(subjects) > 1 {
		for i := range subjects {
			subjects[i] = d.prose(subjects[i], maxTitleBytes)
		}
		return list(subjects)
	}
	summary := d.prose(append(subjects, title)[0], maxTitleBytes)
	for _, message := range d.said {
		if len(subjects) == 1 && prtext.Subject(message) == subjects[0] {
			return strings.TrimSpace(summary + "\n\n" + d.prose(withoutTestimony(prtext.Explanation(message)), maxExplanationBytes))
		}
	}
	return summary
}

// withoutTestimony drops the sentences that say that checks pass. Only the verdict speaks of that.
func withoutTestimony(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			if !claim.Read(sentence).Success {
				kept.WriteString(sentence)
			} else if strings.HasSuffix(sentence, "\n") && sentence != line {
				kept.WriteString("\n")
			}
		}
	}
	return strings.TrimSpace(kept.String())
}

func (d *draft) changes() string {
	files := slices.Clone(d.changed)
	order := []changeset.Kind{changeset.Test, changeset.Source}
	slices.SortStableFunc(files, func(a, b *changeset.File) int { return slices.Index(order, b.Kind) - slices.Index(order, a.Kind) })
	lines := make([]string, len(files))
	for i, f := range files[:min(len(files), maxDrafted)] {
		switch lines[i] = d.code(f.Name); {
		case f.OldPath == "":
			lines[i] += " (new)"
		case f.Path == "":
			lines[i] += " (deleted)"
		case f.OldPath != f.Path:
			lines[i] += " (was " + d.code(f.OldPath) + ")"
		}
		if f.Added+f.Removed > 0 {
			lines[i] += fmt.Sprintf(": +%d -%d", f.Added, f.Removed)
		}
	}
	size := sizeOf(files)
	return fmt.Sprintf("%s changed, +%d -%d.\n\n%s", check.Count(size.Files, "file"), size.Added, size.Removed, list(lines))
}

// closes never turns a mention into a closing keyword.
func (d *draft) closes(linked int) string {
	texts := slices.Clone(d.said)
	if linked > 0 {
		texts = append(texts, fmt.Sprint("Closes #", linked))
	}
	referred, closed := prtext.Issues(texts...)
	var lines []string
	for _, issue := range referred[:min(len(referred), maxDrafted)] {
		if slices.Contains(closed, issue) {
			lines = append(lines, "Closes "+issue)
		} else {
			lines = append(lines, "Refs "+issue)
		}
	}
	return d.hide(strings.Join(lines, "\n"))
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
