// Package forge reads issues and pull requests from GitHub and GitHub Enterprise.
// It sends only GET requests, which hold no more than a repository's name, numbers
// and the forge's own commit ids. All text that it returns is untrusted.
package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v93/github"

	schema "loopllm/shared-schema"
)

const (
	requestTimeout = 10 * time.Second
	// totalTimeout keeps all of a client's requests within the patience of an MCP host.
	totalTimeout = 30 * time.Second
	maxAtOnce    = 8
	maxRedirects = 5
)

// Client asks about one repository, for the length of one command.
type Client struct {
	target   target
	remotes  []Remote
	github   *github.Client
	cache    *cache
	slots    chan struct{}
	deadline time.Time

	mu sync.Mutex
	// down is why the forge is not being asked any more.
	down  error
	state State
}

// State is what a reader must know of the answers so far.
type State struct {
	// StaleSince is when the oldest answer was last confirmed, if any could not be confirmed now.
	StaleSince time.Time
	Notes      []string
}

// Open finds the forge and its token, and makes no request. Its answers are kept under cacheDir.
func Open(ctx context.Context, remotes []Remote, cacheDir string) (*Client, error) {
	to, err := locate(ctx, remotes)
	if err != nil {
		return nil, err
	}
	c := &Client{target: to, remotes: remotes, cache: newCache(cacheDir, to), slots: make(chan struct{}, maxAtOnce), deadline: time.Now().Add(totalTimeout)}
	api, err := url.Parse(to.api)
	if err != nil {
		return nil, errors.New("the forge's API address is not a URL")
	}
	web := &http.Client{Timeout: requestTimeout, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		// One that leaves the API leads to a sign-in page, which is a refusal and no outage.
		if len(earlier) > maxRedirects || !c.isOwn(next.URL.String()) || !strings.HasPrefix(next.URL.Path, api.Path) {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	options := []github.ClientOptionsFunc{
		github.WithHTTPClient(web), github.WithURLs(&to.api, &to.api), github.WithUserAgent("loopllm/" + schema.Version),
		github.WithDisableRateLimitCheck(), // ours outlives the process
	}
	switch {
	case to.token == "":
		c.note("No token was sent, so only public repositories can be read, at a low rate: " + to.advice + ".")
	case strings.ContainsFunc(to.token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, fmt.Errorf("the token from %s has spaces or other characters that no token has", to.source)
	default:
		options = append(options, github.WithAuthToken(to.token))
	}
	c.github, err = github.NewClient(options...)
	return c, err
}

// Close brings the cache within its bounds.
func (c *Client) Close() { c.cache.prune() }

// Repository is OWNER/NAME.
func (c *Client) Repository() string { return c.target.repository }

// Host is the forge's host name, with its port if it has one.
func (c *Client) Host() string { return c.target.host() }

// IsRemote says whether one of the clone's remotes has a repository's OWNER/NAME.
func (c *Client) IsRemote(repository string) bool {
	return slices.ContainsFunc(c.remotes, func(remote Remote) bool {
		where, ok := parseRemote(remote.URL)
		return ok && strings.EqualFold(where.repository, repository)
	})
}

// State describes the answers so far.
func (c *Client) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return State{StaleSince: c.state.StaleSince, Notes: slices.Sorted(slices.Values(c.state.Notes))}
}

func (c *Client) note(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.state.Notes, text) {
		c.state.Notes = append(c.state.Notes, text)
	}
}

func (c *Client) servedStale(confirmed time.Time, why error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.state.StaleSince.IsZero() {
		c.state.Notes = append(c.state.Notes, fmt.Sprintf("Earlier answers were used, because %v.", why))
	} else if c.state.StaleSince.Before(confirmed) {
		return
	}
	c.state.StaleSince = confirmed
}

// isOwn says whether a URL that the forge gave has the scheme, host and port of its API.
func (c *Client) isOwn(link string) bool {
	api, _ := url.Parse(c.target.api)
	other, err := url.Parse(link)
	return err == nil && other.Scheme == api.Scheme && strings.EqualFold(other.Host, api.Host)
}
