package broker

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
)

// Catalog lists every repository, with its root and tasks.
func (b *Broker) Catalog(ctx context.Context) (catalog schema.BrokerCatalog, err error) {
	if catalog.CatalogRevision, err = b.catalog.Revision(ctx); err != nil {
		return catalog, err
	}
	all, err := b.catalog.Registrations(ctx)
	catalog.Repositories = make([]schema.BrokerRepository, len(all))
	for i := 0; i < len(all) && err == nil; i++ {
		catalog.Repositories[i], err = describe(ctx, b.catalog.Records, all[i])
	}
	return catalog, err
}

// Resolve finds a repository by its id, or without one by a folder of its checkout.
func (b *Broker) Resolve(ctx context.Context, id, dir string) (schema.BrokerRepository, error) {
	if id == "" {
		place, err := b.locate(ctx, dir)
		if err != nil {
			return schema.BrokerRepository{}, err
		}
		all, err := b.catalog.Registrations(ctx)
		i := slices.IndexFunc(all, func(each store.Registration) bool { return each.Root == place.Root })
		if i < 0 {
			return schema.BrokerRepository{}, cmp.Or(err, fmt.Errorf("%s is not registered with the broker", place.Root))
		}
		id = all[i].ID
	}
	repository, err := registered(ctx, b.catalog.Records, id)
	if err != nil {
		return schema.BrokerRepository{}, err
	}
	return describe(ctx, b.catalog.Records, repository)
}

// Enable lets clients into a repository again, or shuts them out and keeps its tasks.
func (b *Broker) Enable(ctx context.Context, id string, enabled bool) (changed schema.BrokerRepository, err error) {
	command := "repository disable"
	if enabled {
		command = "repository enable"
	}
	err = b.act(ctx, command, id, func(records store.Records) error {
		repository, err := registered(ctx, records, id)
		if err == nil && repository.Enabled != enabled {
			repository.Enabled = enabled
			repository, err = reregister(ctx, records, repository, "the repository was disabled")
		}
		if err == nil {
			changed, err = describe(ctx, records, repository)
		}
		return err
	})
	return changed, err
}

// Remove forgets a repository with its tasks, tokens and grants. Its reviews stay with the project.
func (b *Broker) Remove(ctx context.Context, id string) (removed schema.BrokerRepository, err error) {
	err = b.act(ctx, "repository remove", id, func(records store.Records) error {
		repository, err := registered(ctx, records, id)
		if err != nil {
			return err
		}
		repository.Enabled = false
		if repository, err = reregister(ctx, records, repository, "the repository was removed"); err != nil {
			return err
		}
		removed, err = describe(ctx, records, repository)
		return cmp.Or(err, records.Unregister(ctx, id))
	})
	return removed, err
}
