package preflight

import (
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
)

// redactor hides the branch's secrets wherever they turn up, as in a test's output, and anything else of their shape.
func (s *subject) redactor(given string) func(string) string {
	all, _ := s.leaks() // the secrets section reports the error, and shapes are still hidden
	var values []string
	for _, each := range all.scanner.Scan("", given) {
		values = append(values, each.Value)
	}
	for _, each := range all.found {
		values = append(values, each.Value)
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, value := range values {
		pairs = append(pairs, value, secret.Mark)
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string {
		text = known.Replace(text)
		for _, each := range all.scanner.Scan("", text) {
			text = strings.ReplaceAll(text, each.Value, secret.Mark)
		}
		return secret.Redact(text)
	}
}

func (r *review) givenText() string {
	return strings.Join(append([]string{r.args.Title, bodyOf(r.args)}, r.args.Commits...), "\n")
}

const maxMessageBytes = 600

// redact goes over every text of a report that can quote a file, a log or a person.
func (r *review) redact(report *schema.PullReview) {
	hide := r.redactor(r.givenText())
	clean := func(texts ...*string) {
		for _, text := range texts {
			*text = plain.Clip(hide(*text), maxMessageBytes)
		}
	}
	for i := range report.Fixes {
		clean(&report.Fixes[i].Step, &report.Fixes[i].Where)
	}
	for i := range report.Sections {
		each := &report.Sections[i]
		clean(&each.Reason)
		for j := range each.Findings {
			clean(&each.Findings[j].Path, &each.Findings[j].Message, &each.Findings[j].Fix)
		}
		clean(dataTexts(each)...)
	}
}

// dataTexts are the names and paths in a section's data.
func dataTexts(section *schema.ReviewSection) (texts []*string) {
	each := func(list []string) {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	switch {
	case section.Branch != nil:
		texts = append(texts, &section.Branch.Name)
		each(section.Branch.Conflicts)
		each(section.Branch.Uncommitted)
	case section.Tests != nil:
		for i := range section.Tests.Files {
			texts = append(texts, &section.Tests.Files[i].Path, &section.Tests.Files[i].Test)
		}
		for i := range section.Tests.Boundaries {
			texts = append(texts, &section.Tests.Boundaries[i].Path)
		}
	case section.Policy != nil:
		for i := range section.Policy.Rules {
			texts = append(texts, &section.Policy.Rules[i].Reason)
		}
	}
	return texts
}
