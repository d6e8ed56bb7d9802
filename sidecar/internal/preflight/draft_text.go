package preflight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopllm/sidecar/internal/changeset"
	"loopllm/sidecar/internal/claim"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/prtext"
)

const (
	maxTitleBytes       = 200
	maxExplanationBytes = 2000
	// maxDrafted bounds each list in a body.
	maxDrafted = 20
)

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
		fromFiles += " and " + plain.Count(others, "other file")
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
	return fmt.Sprintf("%s changed, +%d -%d.\n\n%s", plain.Count(size.Files, "file"), size.Added, size.Removed, list(lines))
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
