package audit

import (
	"context"
	"slices"
	"strings"

	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/plain"
)

// signersEdit says how the branch changes who may sign, or is "". The edit counts for nothing
// here, but once it is merged it decides whose receipts pass, and no receipt need show it.
func (c *coverer) signersEdit(ctx context.Context) (string, error) {
	forks, err := c.span.forks()
	if err != nil || len(forks) == 0 || !c.terms.enrolled() {
		return "", err
	}
	files, err := c.objects.ReadFiles(ctx, c.span.head, config.FileName)
	if err != nil {
		return "", err
	}
	after, err := parseTerms(files[config.FileName])
	if err != nil {
		return "Once this branch is merged, the gate will refuse every other: " + err.Error() + ".", nil
	}
	before := c.terms
	if fork := forks[c.span.index[c.span.head]].ID; fork != c.span.since {
		before, _ = readTerms(ctx, c.objects, fork) // if it cannot be read, every key counts as added
	}
	var edits []string
	if added := without(after.signers, slices.Concat(before.signers, c.terms.signers)); len(added) > 0 {
		edits = append(edits, "adds "+plain.Some(added))
	}
	if removed := without(before.signers, after.signers); len(removed) > 0 {
		edits = append(edits, "removes "+plain.Some(removed))
	}
	if len(edits) == 0 {
		return "", nil
	}
	return "This branch edits the signers in " + config.FileName + ": it " + strings.Join(edits, ", and ") +
		". Once it is merged, they decide whose receipts pass, so make sure whose keys these are.", nil
}

func without(keys, others []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(others, key) })
}
