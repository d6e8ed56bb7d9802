package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/audit"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) gateCommand() *cobra.Command {
	var request audit.GateRequest
	var minScore float64
	var format string
	cmd := &cobra.Command{
		Use:   "audit-gate --since REV",
		Short: "Refuse a branch whose commits were not verified; for CI",
		Long: "Check that every commit since REV is covered by a verified receipt, from a signer and with the checks that REV lists.\n" +
			"It only reports, unless --require-verified, --min-score or --rerun is given.\n\nExit codes: 0 passed or not enforced, 1 refused, 2 an error.",
		Args:    cobra.NoArgs,
		PreRunE: knownFormat(&format, formatText, formatMarkdown, formatGitHub),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("min-score") {
				request.MinScore = &minScore
			}
			// CI may have no home folder, and has no store.
			if finder, err := workspace.NewFinder(a.db); err == nil {
				defer finder.Close()
				request.Local = finder
			}
			progress, stop := a.errOut.liveProgress()
			request.Progress = progress
			gate, err := audit.Gate(cmd.Context(), ".", request)
			stop()
			if err != nil {
				return err
			}
			if gate.Enforced && gate.Result == schema.GateFail {
				a.exitCode = 1
			}
			switch {
			case format == formatMarkdown:
				return show(a, gate, func(gate schema.Gate) { a.out.printf("%s", audit.GateMarkdown(gate)) })
			case format == formatGitHub && !a.json:
				return a.out.gateForGitHub(gate)
			}
			return show(a, gate, a.out.gate)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Since, "since", "", "the target branch or commit, `REV`, whose checks and signers count")
	flags.StringVar(&request.Artifact, "artifact", "", "the audit file at `PATH` (default: .loopllm/audit.json, if there is one)")
	flags.Float64Var(&minScore, "min-score", 0, "enforce, and also refuse a score under `X`")
	flags.BoolVar(&request.RequireVerified, "require-verified", false, "enforce: exit 1 unless every commit is covered")
	flags.BoolVar(&request.AllowRebased, "allow-rebased", false, "count a receipt for the same patch on another tree")
	flags.BoolVar(&request.Rerun, "rerun", false, "trust no receipt: run the base's checks on HEAD, and enforce that verdict")
	flags.StringVar(&format, "format", formatText, "text, markdown, or github for annotations, a job summary and an output")
	_ = cmd.MarkFlagRequired("since") // the flag exists
	return cmd
}

func (s *screen) gate(gate schema.Gate) {
	if gate.Verdict != nil {
		s.verdict(*gate.Verdict)
	} else {
		s.audit(gate.Audit)
	}
	if gate.Warning != "" {
		s.printf("%s %s\n", s.paint(yellow, "!"), inline(gate.Warning))
	}
	look := green
	if gate.Result == schema.GateFail {
		look = red
	}
	s.printf("\n%s  %s\n", s.paint(look, string(gate.Result)), inline(gate.Summary))
	if !gate.Enforced && gate.Result == schema.GateFail {
		s.notes([]string{"This is only a report. Add --require-verified to enforce it."})
	}
}

// gateForGitHub prints nothing but workflow commands, so that no text of the branch's can pass for one.
func (s *screen) gateForGitHub(gate schema.Gate) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	level := "warning"
	if gate.Result == schema.GatePass {
		level = "notice"
	} else if gate.Enforced {
		level = "error"
	}
	annotate := func(title, file string, line int, message string) {
		s.printf("::%s title=%s", level, property.Replace(title))
		if file != "" {
			s.printf(",file=%s,line=%d", property.Replace(file), max(1, line))
		}
		s.printf("::%s\n", data.Replace(block(message)))
	}
	annotate("PromptLoop gate", "", 0, gate.Summary)
	if gate.Warning != "" {
		s.printf("::warning title=Signers,file=.loopllm.yml::%s\n", data.Replace(block(gate.Warning)))
	}
	for _, commit := range gate.Commits {
		if commit.Problem != "" && gate.Enrolled {
			annotate("Commit "+commit.Commit[:10], "", 0, commit.Subject+": "+commit.Problem+". Run "+commit.Fix)
		}
	}
	if gate.Verdict != nil && gate.Result == schema.GateFail {
		for _, result := range gate.Verdict.Checks {
			for _, failure := range result.Failures {
				annotate(failure.Name, failure.File, failure.Line, failure.Message)
			}
		}
		for _, finding := range gate.Verdict.Findings {
			if finding.Accepted == nil && finding.Severity != schema.Advisory {
				annotate(finding.Rule, finding.Path, finding.Line, finding.Message)
			}
		}
	}
	return errors.Join(appendTo("GITHUB_STEP_SUMMARY", audit.GateMarkdown(gate)), appendTo("GITHUB_OUTPUT", "result="+string(gate.Result)+"\n"))
}

// appendTo adds to the file that a variable names, if it is set.
func appendTo(variable, text string) error {
	path := os.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
