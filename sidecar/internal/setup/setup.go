// Package setup holds the acts that only a person may take: approving checks, accepting findings and pausing hooks.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// Proposal is what a person is asked to approve.
type Proposal struct {
	Checks  []schema.Check
	Rules   map[string]schema.Severity
	Signers []string
	// Previous is what is approved now, if anything.
	Previous *schema.Config
	// Detected means that approving also writes the config file.
	Detected bool
	// NewEnv lists the variables that differ from the approved ones, as NAME=value.
	NewEnv []string
	Notes  []string
}

// Consent is how approval is given. Its zero value gives none.
type Consent struct {
	// Ask puts the question to a person. It is nil when none is there.
	Ask func(Proposal) (bool, error)
	// Enrol asks whether to list the user's key under signers.
	Enrol func() (bool, error)
	// FirstTime approves without asking, but only a clone that has no approval yet.
	FirstTime bool
}

const noChecks = "no checks were found; list them in " + config.FileName + ", as in\n\nchecks:\n  - name: unit\n    run: make test\n\nand run `loopllm init` again"

// These never name the command that approves a change: an agent may be reading.
var (
	errNoFile     = errors.New("there is no " + config.FileName + "; run `loopllm init` to write one")
	errFirstTime  = errors.New("approving checks needs a terminal to ask on, or `loopllm init --yes`")
	errNeedPerson = errors.New("the checks differ from the approved ones, and only a person at a terminal can approve a change")
	errDeclined   = fmt.Errorf("nothing was approved: %w", ErrDeclined)
)

// ErrDeclined means that the person said no.
var ErrDeclined = errors.New("the answer was no")

// Init approves the config file's checks, or detects them and writes the file.
func Init(ctx context.Context, place workspace.Place, consent Consent) (schema.ConfigReport, error) {
	policy, err := verify.ReadPolicy(ctx, place)
	if err = cmp.Or(err, policy.FileError); err != nil {
		return schema.ConfigReport{}, err
	}
	proposal := Proposal{Checks: policy.Checks, Detected: policy.File == nil, Notes: policy.Notes}
	switch {
	case policy.File != nil:
		proposal.Checks, proposal.Rules, proposal.Signers = policy.File.Checks, policy.File.Rules, policy.File.Signers
	case policy.Approval != nil:
		if proposal.Checks, proposal.Notes, err = verify.Detect(ctx, place); err != nil {
			return schema.ConfigReport{}, err
		}
	}
	return approve(ctx, place, policy, proposal, consent)
}

// Trust approves the config file's checks as they are now.
func Trust(ctx context.Context, place workspace.Place, consent Consent) (schema.ConfigReport, error) {
	policy, err := verify.ReadPolicy(ctx, place)
	if err = cmp.Or(err, policy.FileError); err != nil {
		return schema.ConfigReport{}, err
	} else if policy.File == nil {
		return schema.ConfigReport{}, errNoFile
	}
	return approve(ctx, place, policy, Proposal{Checks: policy.File.Checks, Rules: policy.File.Rules, Signers: policy.File.Signers}, consent)
}

func approve(ctx context.Context, place workspace.Place, policy verify.Policy, proposal Proposal, consent Consent) (schema.ConfigReport, error) {
	if len(proposal.Checks) == 0 {
		return schema.ConfigReport{}, errors.New(strings.Join(append([]string{noChecks}, proposal.Notes...), "\nnote: "))
	}
	// On the base, one bad key would stop the gate for every branch.
	if _, err := receipt.Signers(proposal.Signers); err != nil {
		return schema.ConfigReport{}, fmt.Errorf("%s: %w", config.FileName, err)
	}
	proposal.NewEnv = slices.DeleteFunc(verify.CurrentEnv(), func(entry string) bool { return slices.Contains(policy.Env, entry) })
	if policy.Approval != nil {
		proposal.Previous = &schema.Config{Checks: policy.Approval.Checks, Rules: policy.Approval.Rules, Signers: policy.Approval.Signers}
	}
	granted, err := consent.decide(proposal)
	if err != nil {
		return schema.ConfigReport{}, err
	}
	if proposal.Detected {
		if err := config.Create(place.Root, proposal.Checks); err != nil {
			return schema.ConfigReport{}, err
		}
	}
	listed, err := enrol(place, &proposal, consent)
	if err != nil {
		return schema.ConfigReport{}, err
	}
	if granted || listed {
		if err := record(place, schema.Config{Checks: proposal.Checks, Rules: proposal.Rules, Signers: proposal.Signers}); err != nil {
			return schema.ConfigReport{}, err
		}
	} else if len(proposal.NewEnv) > 0 {
		proposal.Notes = append(proposal.Notes, "The checks keep the environment they were approved with. Only a person at a terminal can change it.")
	}
	policy, err = verify.ReadPolicy(ctx, place)
	report := policy.Report()
	report.Notes = proposal.Notes
	return report, err
}

// enrol lists the user's key if it is missing and they agree. --yes agrees, the first time.
func enrol(place workspace.Place, proposal *Proposal, consent Consent) (bool, error) {
	yes := consent.FirstTime && proposal.Previous == nil
	if !yes && consent.Enrol == nil {
		return false, nil
	}
	key, err := receipt.LoadKey(place.Home.SigningKey())
	listed, _ := receipt.Signers(proposal.Signers) // approve has checked them
	if err != nil || slices.Contains(listed, key.Signer()) {
		return false, err
	}
	if !yes {
		if yes, err = consent.Enrol(); err != nil || !yes {
			return false, err
		}
	}
	proposal.Notes = append(proposal.Notes, "Your key is now listed under signers, so that the CI gate accepts your receipts.")
	proposal.Signers = append(proposal.Signers, key.Signer())
	return true, config.AddSigner(place.Root, key.Signer())
}

// decide returns false without an error when the approval stands as it is.
func (c Consent) decide(proposal Proposal) (bool, error) {
	first := proposal.Previous == nil
	same := !first && config.DigestWithRules(proposal.Checks, proposal.Rules) == config.DigestWithRules(proposal.Previous.Checks, proposal.Previous.Rules)
	switch {
	case first && c.FirstTime:
		return true, nil
	case same && (c.Ask == nil || len(proposal.NewEnv) == 0 && slices.Equal(proposal.Signers, proposal.Previous.Signers)):
		return false, nil
	case c.Ask == nil && first:
		return false, errFirstTime
	case c.Ask == nil:
		return false, errNeedPerson
	}
	yes, err := c.Ask(proposal)
	if err == nil && !yes {
		err = errDeclined
	}
	return yes, err
}

func record(place workspace.Place, approved schema.Config) error {
	approval := project.Approval{
		Checks: approved.Checks, Rules: approved.Rules, Signers: approved.Signers,
		Env: verify.CurrentEnv(), Root: place.Root, At: time.Now(),
	}
	return place.Home.Approve(place.Repo.CommonDir, approval)
}
