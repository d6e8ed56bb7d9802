package broker

import (
	"context"
	"path"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/policy"
)

// ListFiles returns one page of the files that are tracked or not ignored.
func (b *Broker) ListFiles(ctx context.Context, args schema.BrokerListArgs) (schema.BrokerListed, error) {
	return inWorkspace(ctx, b, "list_files", args.WorkspaceToken, canRead, func(s *session) (schema.BrokerListed, error) {
		return s.listPage(ctx, args.Prefix, args.Cursor, s.room())
	})
}

func (s *session) listPage(ctx context.Context, prefix, cursor string, room int) (page schema.BrokerListed, err error) {
	within, err := narrow(prefix)
	if err != nil {
		return page, err
	}
	names, err := s.files.names(ctx, within.folder)
	if err != nil {
		return page, err
	}
	names = s.readable(names, within)
	page = schema.BrokerListed{Files: []schema.BrokerFile{}, Inventory: schema.BrokerInventory{Digest: hashOfNames(names)}, Scope: s.scope}
	pages := sequence{s, s.line.Tool + " files " + within.prefix, page.Inventory.Digest}
	at, err := pages.start(cursor)
	if err != nil {
		return page, err
	}
	const otherFields = len(`{"path":"","bytes":1234567890,"editable":false},`)
	for ; at.offset < len(names); at.offset++ {
		name := names[at.offset]
		size, plain := s.files.size(name)
		if !plain {
			continue
		}
		if room -= jsonBytes(name) + otherFields; room < 0 && len(page.Files) > 0 {
			break
		}
		page.Files = append(page.Files, schema.BrokerFile{Path: name, Bytes: size, Editable: s.lease.Mode == schema.BrokerCode && s.rules.MayWrite(name)})
	}
	page.BrokerPage = pages.end(at.offset < len(names), at)
	return page, nil
}

// narrowing is the start of the paths that a call is about.
type narrowing struct {
	prefix string
	// folder holds every path with the prefix.
	folder string
}

func narrow(prefix string) (narrowing, error) {
	if prefix == "." {
		prefix = ""
	}
	prefix = strings.TrimPrefix(prefix, "./")
	if err := policy.CheckPath(strings.TrimSuffix(prefix, "/")); err != nil && prefix != "" {
		return narrowing{}, refuse("the prefix %v", err)
	}
	return narrowing{prefix: prefix, folder: path.Dir(prefix)}, nil
}

// readable keeps the names that have the prefix and that the policy admits.
func (s *session) readable(names []string, within narrowing) []string {
	var kept []string
	for _, name := range names {
		if strings.HasPrefix(name, within.prefix) && s.rules.MayRead(name) {
			kept = append(kept, name)
		}
	}
	return kept
}
