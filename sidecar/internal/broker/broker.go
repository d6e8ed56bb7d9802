// Package broker gives MCP clients bounded access to the checkouts that a user
// has registered, to code in them or to review a frozen tree.
package broker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loopback"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// DefaultPort is where the broker listens for HTTP.
const DefaultPort = 8787

// Broker serves the operator's commands and the clients' tools. All authority is in its catalog, so any number may run.
type Broker struct {
	finder  *workspace.Finder
	catalog *store.Catalog
	// key signs tokens and cursors.
	key []byte
	// reached is told each point of a write at which a crash leaves another state.
	reached func(point string)

	mu sync.Mutex
	// checkouts caches, by repository, what follows from the catalog.
	checkouts map[string]*checkout
}

func stateFile(finder *workspace.Finder, name string) string {
	return filepath.Join(string(finder.Home()), "broker", name)
}

const catalogName = "catalog.db"

// Open opens the user's catalog, creating it on first use.
func Open(ctx context.Context, finder *workspace.Finder) (*Broker, error) {
	key, err := loopback.LoadToken(stateFile(finder, "key"))
	if err != nil {
		return nil, err
	}
	catalog, err := store.OpenCatalog(ctx, stateFile(finder, catalogName))
	if err != nil {
		return nil, err
	}
	return &Broker{finder: finder, catalog: catalog, key: []byte(key), reached: func(string) {}, checkouts: map[string]*checkout{}}, nil
}

// Close ends the git processes that it keeps, and closes the catalog.
func (b *Broker) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, each := range b.checkouts {
		each.blobs.Close()
	}
	return b.catalog.Close()
}

// Access says how to reach a broker on a port, and makes the bearer token on first use.
func Access(finder *workspace.Finder, port int) (schema.BrokerAccess, error) {
	access := schema.BrokerAccess{URL: fmt.Sprintf("http://127.0.0.1:%d/mcp", port), TokenFile: loopback.TokenFile(string(finder.Home()), "broker")}
	var err error
	access.Token, err = loopback.LoadToken(access.TokenFile)
	return access, err
}

// Info describes the service.
func (b *Broker) Info(ctx context.Context) (schema.BrokerInfo, error) {
	catalog, err := b.Catalog(ctx)
	info := schema.BrokerInfo{
		Name: "loopllm-broker", ServerVersion: schema.Version, ProcessPID: os.Getpid(), CatalogRevision: catalog.CatalogRevision,
		RegisteredRepositories: len(catalog.Repositories), WorkspaceContract: "explicit-token", RequireWorkspaceToken: true,
	}
	for _, each := range catalog.Repositories {
		info.RegisteredTasks += len(each.Tasks)
	}
	return info, b.answer(entry{Tool: "service_info"}, err)
}

// List is Catalog for a client, which is told no root.
func (b *Broker) List(ctx context.Context) (schema.BrokerCatalog, error) {
	catalog, err := b.Catalog(ctx)
	for i := range catalog.Repositories {
		catalog.Repositories[i].Root = ""
	}
	return catalog, b.answer(entry{Tool: "repository_list"}, err)
}

// refusal is an error whose words a client may read. Those of any other could name a denied file.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

func isRefusal(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

const maxIDBytes, maxRequestIDBytes = 64, 128

func checkID(what, id string, limit int) error {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("._-:", r)
	}
	if id == "" || len(id) > limit || strings.ContainsFunc(id, foreign) || strings.ContainsAny(id[:1], "._-:") {
		return refuse("%s must be 1 to %d letters, digits and . _ - : and start with a letter or digit", what, limit)
	}
	return nil
}
