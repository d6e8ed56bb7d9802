package audit

import (
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/receipt"
)

// terms are what a receipt must meet. They come from the base, so that a branch cannot set its own.
type terms struct {
	// config is zero if the base has none.
	config       schema.Config
	digest       string
	signers      []string
	minScore     float64
	allowRebased bool
}

func readTerms(ctx context.Context, objects *git.Objects, base string) (terms, error) {
	if base == "" {
		return terms{}, nil
	}
	files, err := objects.ReadFiles(ctx, base, config.FileName)
	if err != nil {
		return terms{}, err
	}
	found, err := parseTerms(files[config.FileName])
	if err != nil {
		return terms{}, fmt.Errorf("in the base, %.10s: %w", base, err)
	}
	return found, nil
}

func parseTerms(text []byte) (terms, error) {
	file, err := config.Parse(text)
	if err != nil {
		return terms{}, err
	}
	signers, err := receipt.Signers(file.Signers)
	return terms{config: *file, digest: config.DigestWithRules(file.Checks, file.Rules), signers: signers}, err
}

func (t terms) enrolled() bool { return len(t.config.Checks) > 0 && len(t.signers) > 0 }

const (
	unlistedKey = "its receipt is signed by a key that the base does not list under signers"
	otherChecks = "its receipt was made with other checks or rule levels than the base's"
)

// firstStep is what must be done about a commit before verifying it again can help.
func firstStep(commit schema.AuditedCommit) string {
	switch {
	case commit.Problem == unlistedKey:
		return "Get that key listed on the base branch, or have someone who is listed do the following. "
	case commit.Problem == otherChecks:
		return "Have a person approve the base's " + config.FileName + " in the clone first. "
	case commit.Problem == vetoed:
		return "Mend what the reviewer found, or have a person overrule the veto. "
	case commit.Status == schema.Failed:
		return "Fix what failed first. "
	case commit.Status == schema.NeedsReview:
		return "Have a person look at its findings first. "
	}
	return ""
}

// objection says why a receipt does not count. With a base that is not enrolled, every one does.
func (t terms) objection(signed schema.Receipt) string {
	switch {
	case !t.enrolled():
	case !slices.Contains(t.signers, signed.Signer):
		return unlistedKey
	case signed.PolicyDigest != t.digest:
		return otherChecks
	}
	return ""
}

// shortfall says why a receipt that counts is not good enough.
func (t terms) shortfall(signed schema.Receipt) string {
	switch {
	case signed.Status != schema.Verified:
		return fmt.Sprintf("its verdict is %s", signed.Status)
	case signed.Score < t.minScore:
		return fmt.Sprintf("its score of %g is under %g", signed.Score, t.minScore)
	}
	return ""
}
