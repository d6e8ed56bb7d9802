package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

const reviewedFiles = 200

// review times review-pr on two commits that change 200 Go files and whose verdict can be reused, beside git's own diff.
func review(ctx context.Context, l *lab) (comparison, error) {
	repo, err := l.newRepository(ctx, smallRepository, trivialCheck+"policy:\n  size: {max_files: 500}\n")
	if err != nil {
		return comparison{}, err
	}
	const half = reviewedFiles / 2
	if err := errors.Join(commitGoFiles(ctx, repo, "main", reviewedFiles, 4), commitGoFiles(ctx, repo, "work", half, 5), commitGoFiles(ctx, repo, "work", reviewedFiles, 5)); err != nil {
		return comparison{}, err
	}
	if _, err := l.loopllm(ctx, repo.root, &schema.Verdict{}, "verify"); err != nil {
		return comparison{}, err
	}
	ours := func() (reading, error) {
		var answer schema.PullReview
		done, err := l.loopllm(ctx, repo.root, &answer, "review-pr", "--title", "Add a total to each package", "--body", "Each package can now total its keys.")
		if err != nil {
			return nil, err
		}
		whole := !slices.ContainsFunc(answer.Sections, func(each schema.ReviewSection) bool { return each.Status == schema.ReviewSkipped })
		return took(done.took), expect(whole && answer.Sections[0].Verification.Reused && answer.Sections[1].Branch.Size.Files == reviewedFiles,
			"every section, a reused verdict and 200 files", answer.Summary)
	}
	floor := func() (reading, error) {
		done, err := repo.git(ctx, "diff", "main...HEAD")
		return took(done.took), err
	}
	return schedule{warmUps: 2, rounds: 20}.compare(ours, floor)
}

// commitGoFiles gives the first files that many functions of ten lines. They speak of keys, which wakes a secret rule.
func commitGoFiles(ctx context.Context, repo *repository, branch string, files, functions int) error {
	const function = "\nfunc total%d(keys []int, limit int) int {\n\tsum := %[1]d\n\tfor _, key := range keys {\n\t\tif key <= limit+%[1]d {\n" +
		"\t\t\tsum += key * %[1]d\n\t\t}\n\t}\n\treturn sum\n}\n"
	for file := range files {
		var source strings.Builder
		source.WriteString("package totals\n")
		for n := range functions {
			fmt.Fprintf(&source, function, file*10+n)
		}
		if err := repo.writeAged(fmt.Sprintf("totals%02d/file%d.go", file/10, file%10), source.String()); err != nil {
			return err
		}
	}
	for _, args := range [][]string{
		{"checkout", "-B", branch}, {"add", "--all"},
		{"commit", "--message=Total the keys on " + branch},
	} {
		if _, err := repo.git(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
