package preflight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prtext"
)

// habits are what a repository's history and config show of how it writes.
type habits struct {
	convention prtext.Convention
	// squashes means that only a pull request's title outlives it.
	squashes, linksIssues bool
}

func (s *subject) learnHabits(ctx context.Context) (habits, error) {
	const remembered, fewest = 60, 5
	history, err := s.ws.Repo.Messages(ctx, remembered, "--no-merges", s.base.Commit)
	if err != nil {
		return habits{}, err
	}
	var subjects []string
	linked := 0
	for _, commit := range history {
		if commit.Parents == 0 || strings.HasSuffix(commit.Author, "[bot]") {
			continue
		}
		subjects = append(subjects, prtext.Subject(commit.Text))
		if issues, _ := prtext.Issues(commit.Text); len(issues) > 0 {
			linked++
		}
	}
	learned := habits{prtext.Learn(subjects), prtext.Squashes(subjects), linked >= fewest && linked*4 >= len(subjects)*3}
	rules, err := s.rules()
	if rules.conventional {
		learned.convention = prtext.ConventionalCommits()
	}
	return learned, err
}

// issues are those that anything refers to. A template's own example is not among them.
func (r *review) issues() ([]string, error) {
	messages, err := r.messages()
	if err != nil {
		return nil, err
	}
	rules, err := r.rules()
	texts := slices.Concat(messages, r.args.Commits, []string{r.args.Title, "\n" + rules.template(rules.usualTemplate()).OwnWords(bodyOf(r.args))})
	if r.args.LinkedIssue > 0 {
		texts = append(texts, fmt.Sprint("#", r.args.LinkedIssue))
	}
	referred, _ := prtext.Issues(texts...)
	return append([]string{}, referred...), err
}

// text judges only what there is. Were a missing body a warning, passing one in would raise the status.
func text(ctx context.Context, r *review) (schema.ReviewSection, error) {
	messages, err := r.messages()
	if err != nil {
		return schema.ReviewSection{}, err
	}
	if messages = append(messages, r.args.Commits...); len(messages) == 0 && r.args.Title == "" && r.args.Body == nil {
		return skipped("There is no commit, title or body to read.")
	}
	learned, err := r.learnHabits(ctx)
	if err != nil {
		return schema.ReviewSection{}, err
	}
	issues, err := r.issues()
	if err != nil {
		return schema.ReviewSection{}, err
	}
	rules, _ := r.rules() // learnHabits has seen to its error
	data := &schema.TextReview{Commits: len(messages), Convention: learned.convention.Name, Template: rules.usualTemplate(), Issues: issues}
	template, hide := rules.template(data.Template), r.redactor(r.givenText())

	var found findings
	read := []string{plain.Count(len(messages), "commit message")}
	for _, message := range messages {
		found.judgeSubject("commit", hide(prtext.Subject(message)), learned, learned.squashes && len(messages) > 1)
	}
	if r.args.Title != "" {
		found.judgeSubject("title", hide(r.args.Title), learned, false)
		read = append(read, "the title")
	}
	if r.args.Body != nil {
		found.judgeBody(*r.args.Body, template)
		read = append(read, "the body")
		if len(issues) == 0 && learned.linksIssues {
			found.add(schema.ReviewWarning, "no_issue", "", "Changes here usually refer to an issue, and this one does not.", "Refer to the issue that the change is for.")
		} else if len(issues) == 0 && template.WantsIssue() {
			found.add(schema.ReviewNote, "no_issue", "", "The template has a place for an issue, and the text refers to none.", "")
		}
	}
	claims, err := r.holdClaims(ctx, hide, template)
	reason := "Read " + strings.Join(read, ", ") + "; linked issues: " + cmp.Or(plain.Some(issues), "none") + "."
	return schema.ReviewSection{Reason: reason, Findings: append(found, claims...), Text: data}, err
}

func (f *findings) judgeSubject(what, subject string, learned habits, willBeSquashed bool) {
	const longest = 100
	said := fmt.Sprintf("The %s %q", what, plain.Clip(subject, 80))
	switch form := schema.ReviewWarning; {
	case prtext.IsUnfinished(subject):
		f.add(form, "unfinished_"+what, "", said+" is marked as unfinished.", "Squash or reword the unfinished "+what+".")
	case prtext.IsGeneric(subject):
		f.add(form, "generic_"+what, "", said+" does not say what changed.", "Reword the "+what+" to say what changed.")
	case !learned.convention.Allows(subject):
		if willBeSquashed {
			form = schema.ReviewNote
		}
		f.add(form, "convention", "", said+" is not in this repository's form: "+learned.convention.Name+".",
			fmt.Sprintf("Reword the %s after the pattern %q.", what, learned.convention.Example))
	case len([]rune(subject)) > longest:
		f.add(schema.ReviewNote, "long_"+what, "", said+" is long for one line.", "")
	}
}

func (f *findings) judgeBody(body string, template prtext.Template) {
	if !prtext.HasSubstance(template.OwnWords(body)) {
		f.add(schema.ReviewWarning, "thin_body", "", "The body says next to nothing of its own.", "Say in the body what changed and why; `loopllm draft-pr` writes a start.")
	}
	if missing := template.Missing(body); len(missing) > 0 {
		f.add(schema.ReviewWarning, "template", "", "The body leaves out these parts of the template: "+strings.TrimRight(plain.Some(missing), "?.:")+".", "Fill in the repository's template.")
	}
}
