package mcpserver

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loopllm/sidecar/internal/workspace"
)

// errNeedRoots makes the call answer with a request for the client's roots. The
// client then calls again with them.
var errNeedRoots = errors.New("the client's roots are needed")

const (
	rootsRequest = "roots"
	rootsTimeout = 3 * time.Second
	// statelessRevision is the first in which a server cannot call its client.
	statelessRevision = "2026-07-28"
)

// workspace opens the folder that the agent named, else the one that the host is in.
func (c *call) workspace(ctx context.Context, named string) (*workspace.Workspace, error) {
	if filepath.IsAbs(named) {
		return c.Finder.Open(ctx, named)
	}
	folders, err := c.hostFolders(ctx)
	if err != nil {
		return nil, err
	}
	ws, err := c.Finder.Choose(ctx, folders, ".")
	if err != nil || named == "" {
		return ws, err
	}
	return c.Finder.Open(ctx, filepath.Join(ws.Root, named))
}

// hostFolders returns the best clue to the workspace, since hosts start a
// server in the home folder, their own or the root.
func (c *call) hostFolders(ctx context.Context) ([]string, error) {
	// Some hosts pass this variable on without expanding it.
	if c.Workspace != "" && !strings.Contains(c.Workspace, "${") {
		return []string{c.Workspace}, nil
	}
	codex, _ := c.request.Params.Meta["x-codex-turn-metadata"].(map[string]any)
	byPath, _ := codex["workspaces"].(map[string]any)
	if folders := existing(slices.Sorted(maps.Keys(byPath))); len(folders) > 0 {
		return folders, nil
	}
	roots, err := c.roots(ctx)
	if folders := existing(roots); err != nil || len(folders) > 0 {
		return folders, err
	}
	return existing(append([]string{os.Getenv("CLAUDE_PROJECT_DIR")}, strings.Split(os.Getenv("WORKSPACE_FOLDER_PATHS"), ",")...)), nil
}

func existing(folders []string) []string {
	return slices.DeleteFunc(folders, func(folder string) bool {
		info, err := os.Stat(folder)
		return err != nil || !info.IsDir()
	})
}

func (c *call) roots(ctx context.Context) ([]string, error) {
	if capabilities := c.request.ClientCapabilities(); capabilities == nil || capabilities.RootsV2 == nil {
		return nil, nil
	}
	response, answered := c.request.Params.InputResponses[rootsRequest]
	listed, _ := response.(*mcp.ListRootsResult)
	if c.request.ProtocolVersion() < statelessRevision {
		// Asked directly, so that a client that fails to answer costs only this clue.
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		listed, _ = c.request.Session.ListRoots(ctx, nil)
	} else if !answered {
		return nil, errNeedRoots
	}
	if listed == nil {
		return nil, nil
	}
	var folders []string
	for _, root := range listed.Roots {
		if root != nil {
			folders = append(folders, fileURIPath(root.URI))
		}
	}
	return folders, nil
}

func fileURIPath(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	// On Windows, file:///c:/dir has a slash before its drive.
	if drive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.FromSlash(drive)
	}
	return parsed.Path
}
