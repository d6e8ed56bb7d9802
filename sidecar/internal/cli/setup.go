package cli

import (
	"bufio"
	"context"
	"strings"

	"github.com/spf13/cobra"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func (a *app) initCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Detect the project's checks, write .loopllm.yml and approve them",
		Long: "Detect the project's checks if .loopllm.yml is missing, show them, write the file and approve them.\n" +
			"Agents can run only approved checks. The approval covers this clone and its worktrees.",
		Args: cobra.NoArgs,
		RunE: a.here(func(ctx context.Context, finder *workspace.Finder, place workspace.Place) error {
			person := a.person(ctx)
			consent := person.consent()
			consent.FirstTime = yes
			report, err := setup.Init(ctx, place, consent)
			if err != nil {
				return err
			}
			if err := show(a, report, func(report schema.ConfigReport) { a.out.approved(report, person.hasSeenChecks()) }); err != nil {
				return err
			}
			if person == nil || yes || a.json {
				return nil
			}
			if err := a.trialRun(ctx, finder, place, person); err != nil {
				return err
			}
			return person.offerCritic(string(finder.Home()))
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve without asking; only for a clone's first approval")
	return cmd
}

// trialRun is the only way to learn which tests are red, and which checks give no results to read.
func (a *app) trialRun(ctx context.Context, finder *workspace.Finder, place workspace.Place, person *person) error {
	if yes, err := person.confirm("Run them now, to see that their results can be read?", true); err != nil || !yes {
		return err
	}
	ws, err := finder.Enter(ctx, place)
	if err != nil {
		return err
	}
	verdict, err := a.verify(ctx, ws, verify.Request{})
	if err != nil {
		return err
	}
	a.out.verdict(verdict)
	changed, err := setup.OfferExitCode(ctx, place, verdict, func(check string) (bool, error) {
		return person.confirm(inline(check)+" gave no test results. Go by its exit code alone (kind: command)?", false)
	})
	if err != nil {
		return err
	}
	accepted, err := setup.OfferKnownFailures(ctx, ws, verdict, atTerminal, func(finding schema.Finding) (bool, error) {
		return person.confirm(inline(finding.Message)+" Accept it as a known failure?", false)
	})
	if err == nil && (changed || accepted) {
		a.out.printf("Saved.\n")
	}
	return err
}

func (a *app) trustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trust",
		Short: "Approve the checks in .loopllm.yml after a change; needs a terminal",
		Args:  cobra.NoArgs,
		RunE: a.here(func(ctx context.Context, _ *workspace.Finder, place workspace.Place) error {
			person := a.person(ctx)
			report, err := setup.Trust(ctx, place, person.consent())
			if err != nil {
				return err
			}
			return show(a, report, func(report schema.ConfigReport) { a.out.approved(report, person.hasSeenChecks()) })
		}),
	}
}

func (s *screen) approved(report schema.ConfigReport, seen bool) {
	if !seen {
		s.checks(report.Checks)
		s.rules(report.Rules)
		s.notes(report.Notes)
	}
	s.printf("%s  Agents may run these checks in this clone. Commit .loopllm.yml to share them.\n", s.paint(green, "approved"))
}

// person is someone at a terminal.
type person struct {
	ctx     context.Context
	screen  *screen
	answers *bufio.Reader
	asked   bool
}

// person returns nil without a terminal.
func (a *app) person(ctx context.Context) *person {
	if !isTerminal(a.stdin) || !a.errOut.terminal {
		return nil
	}
	return &person{ctx: ctx, screen: a.errOut, answers: bufio.NewReader(a.stdin)}
}

func (p *person) consent() setup.Consent {
	if p == nil {
		return setup.Consent{}
	}
	return setup.Consent{Ask: p.review, Enrol: func() (bool, error) {
		return p.confirm(setup.EnrolQuestion, true)
	}}
}

func (p *person) hasSeenChecks() bool { return p != nil && p.asked }

func (p *person) review(proposal setup.Proposal) (bool, error) {
	s := p.screen
	p.asked = true
	if proposal.Previous != nil {
		s.printf("Approved until now:\n")
		s.checks(proposal.Previous.Checks)
		s.rules(proposal.Previous.Rules)
	}
	if proposal.Detected {
		s.printf("Detected checks:\n")
	} else {
		s.printf("Checks in .loopllm.yml:\n")
	}
	s.checks(proposal.Checks)
	s.rules(proposal.Rules)
	for _, signer := range proposal.Signers {
		s.printf("  signer %s\n", inline(signer))
	}
	s.notes(proposal.Notes)
	for _, variable := range proposal.NewEnv {
		s.printf("They will run with this terminal's %s\n", inline(variable))
	}
	return p.confirm(setup.ApprovalQuestion, false)
}

func (p *person) confirm(question string, byDefault bool) (bool, error) {
	choices := "[y/N]"
	if byDefault {
		choices = "[Y/n]"
	}
	answer, given, err := p.ask(question + " " + choices)
	return isYes(answer) || answer == "" && byDefault && given, err
}

func isYes(answer string) bool { return answer == "y" || answer == "yes" }

// ask returns a line in lower case. It was not given if the input ended first.
func (p *person) ask(question string) (answer string, given bool, err error) {
	p.screen.printf("%s ", question)
	answer, given, err = p.line()
	return strings.ToLower(strings.TrimSpace(answer)), given, err
}
