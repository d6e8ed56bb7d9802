package broker

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/policy"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// terms are a policy as it is kept.
type terms struct {
	Policy policy.File `json:"policy"`
	// Guarded lists the broker's own files that lie in the checkout.
	Guarded []string `json:"guarded,omitempty"`
}

// Add registers a checkout, or gives a registered one another policy. Without a file, that is read-only.
func (b *Broker) Add(ctx context.Context, id, dir, policyFile string) (added schema.BrokerRepository, err error) {
	if err := checkID("the repository's id", id, maxIDBytes); err != nil {
		return added, err
	}
	place, err := b.locate(ctx, dir)
	if err != nil {
		return added, err
	}
	// Registering a folder must not open the whole repository around it.
	if realPath(dir) != place.Root {
		return added, fmt.Errorf("%s is not the top of its checkout; register %s, and narrow it with a policy", dir, place.Root)
	}
	file := policy.ReadOnly()
	if policyFile != "" {
		if file, err = loadPolicy(policyFile); err != nil {
			return added, fmt.Errorf("cannot use the policy %s: %w", policyFile, err)
		}
	}
	notes, err := notesOn(place, file)
	if err != nil {
		return added, err
	}
	err = b.act(ctx, "repository add", id, func(records store.Records) error {
		repository, err := register(ctx, records, id, place, termsFor(place, file, policyFile))
		if err == nil {
			added, err = describe(ctx, records, repository)
		}
		return err
	})
	added.Notes = notes
	return added, err
}

func (b *Broker) locate(ctx context.Context, dir string) (workspace.Place, error) {
	place, err := b.finder.Locate(ctx, dir)
	return place, cmp.Or(err, place.NeedRepo())
}

func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func loadPolicy(path string) (policy.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return policy.File{}, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, policy.MaxFileBytes+1))
	if err != nil {
		return policy.File{}, err
	}
	return policy.Parse(raw)
}

func termsFor(place workspace.Place, file policy.File, policyFile string) terms {
	kept := terms{Policy: file}
	own := []string{string(place.Home)}
	if workspace.Inside(string(place.Home), place.DB) == "" {
		own = append(own, place.DB, place.DB+"-wal", place.DB+"-shm")
	}
	if policyFile != "" {
		own = append(own, policyFile)
	}
	for _, path := range own {
		if inside := workspace.Inside(place.Root, realPath(path)); inside != "" {
			kept.Guarded = append(kept.Guarded, inside)
		}
	}
	return kept
}

func notesOn(place workspace.Place, file policy.File) (notes []string, err error) {
	approved, err := verify.ApprovedChecks(&workspace.Workspace{Place: place})
	for _, name := range file.CheckNames() {
		if !slices.Contains(approved, name) {
			notes = append(notes, fmt.Sprintf("The policy names the check %q, which is not approved in this clone and will not run. Approved: %s.", name, cmp.Or(plain.Some(approved), "none")))
		}
	}
	if file.Runner != nil {
		notes = append(notes, "The policy's runner is not used: each approved check has its own command.")
	}
	return notes, err
}

func register(ctx context.Context, records store.Records, id string, place workspace.Place, kept terms) (store.Registration, error) {
	next := store.Registration{ID: id, Root: place.Root, Clone: place.Repo.CommonDir, Enabled: true}
	if realPath(string(place.Home)) == place.Root {
		return next, fmt.Errorf("%s is PromptLoop's own state folder", place.Root)
	}
	all, err := records.Registrations(ctx)
	if err != nil {
		return next, err
	}
	var before store.Registration
	for _, other := range all {
		nested := workspace.Inside(other.Root, next.Root) != "" || workspace.Inside(next.Root, other.Root) != ""
		switch {
		case other.ID == id && other.Root == next.Root:
			before, next.Epoch, next.Enabled = other, other.Epoch, other.Enabled
		case other.ID == id:
			return next, fmt.Errorf("the id %s is taken by %s; choose another, or remove that repository first", id, other.Root)
		case other.Root == next.Root, nested && other.Clone != next.Clone:
			return next, fmt.Errorf("%s overlaps the repository %s, at %s", next.Root, other.ID, other.Root)
		}
	}
	if next.Policy, err = records.Keep(ctx, kept); err != nil || next == before {
		return next, err
	}
	return reregister(ctx, records, next, "the repository's policy has changed")
}

// reregister starts a new epoch, in which nothing that was issued before holds.
func reregister(ctx context.Context, records store.Records, repository store.Registration, why string) (store.Registration, error) {
	tasks, err := records.Bindings(ctx, repository.ID)
	for _, task := range tasks {
		err = cmp.Or(err, revoke(ctx, records, repository, task.TaskID, why))
	}
	repository.Epoch++
	return repository, cmp.Or(err, records.Register(ctx, repository))
}

func registered(ctx context.Context, records store.Records, id string) (store.Registration, error) {
	found, err := records.Registration(ctx, id)
	if found == nil {
		return store.Registration{}, cmp.Or(err, refuse("no repository %.64q is registered", id))
	}
	return *found, nil
}

func describe(ctx context.Context, records store.Records, repository store.Registration) (schema.BrokerRepository, error) {
	described := schema.BrokerRepository{
		RepositoryID: repository.ID, Name: filepath.Base(repository.Root), Root: repository.Root, Enabled: repository.Enabled,
		RegistrationEpoch: repository.Epoch, PolicyDigest: repository.Policy, Tasks: []schema.BrokerTask{},
	}
	tasks, err := records.Bindings(ctx, repository.ID)
	for _, task := range tasks {
		described.Tasks = append(described.Tasks, task.BrokerTask)
	}
	return described, err
}
