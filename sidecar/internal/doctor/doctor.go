// Package doctor examines a set-up and says how to mend it. It runs no check, and
// an agent may read what it says, so it names no command that is a person's alone.
package doctor

import (
	"context"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/install"
	"loopllm/sidecar/internal/workspace"
)

// Options say what to examine.
type Options struct {
	Finder *workspace.Finder
	// Dir is a folder of the project.
	Dir       string
	Handshake Handshake
}

// visit is one run of the doctor.
type visit struct {
	Options
	results []schema.Examination
	// watched means that hooks have work here: there is a repository with approved checks.
	watched       bool
	consultations []schema.Consultation
	answers       map[string]answer
}

// Run examines git, the project, each agent host and the critic.
func Run(ctx context.Context, options Options) (schema.Diagnosis, error) {
	v := &visit{Options: options, answers: map[string]answer{}}
	place := v.project(ctx)
	v.legacy(ctx, place)
	setups, err := install.Inspect(install.Options{Place: place})
	if err != nil {
		return schema.Diagnosis{}, err
	}
	setups = slices.DeleteFunc(setups, func(setup install.Setup) bool { return !setup.Present && len(setup.Servers) == 0 })
	v.hosts(ctx, setups)
	v.critics(ctx, setups)

	diagnosis := schema.Diagnosis{Status: schema.HealthOK, Checks: v.results}
	for _, result := range v.results {
		if result.Status != schema.HealthOK && diagnosis.Status != schema.HealthFail {
			diagnosis.Status = result.Status
		}
	}
	return diagnosis, ctx.Err()
}

func (v *visit) ok(name, detail string) { v.note(name, schema.HealthOK, detail, "") }

func (v *visit) warn(name, detail, fix string) { v.note(name, schema.HealthWarn, detail, fix) }

func (v *visit) fail(name, detail, fix string) { v.note(name, schema.HealthFail, detail, fix) }

func (v *visit) note(name string, status schema.Health, detail, fix string) {
	v.results = append(v.results, schema.Examination{Name: name, Status: status, Detail: detail, Fix: fix})
}
