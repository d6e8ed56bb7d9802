package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
)

const (
	// A rate limit that ends within longestPause is waited out, once.
	longestPause = 3 * time.Second
	// defaultWait is what GitHub asks for when a rate limit gives no time.
	defaultWait = time.Minute
	longestWait = time.Hour
)

// outage is a failure that says nothing about what the token may see.
type outage struct {
	why string
	// until is set for a rate limit.
	until time.Time
}

func (o *outage) Error() string { return o.why }

// refusal is the forge's no. Its own words are left out, since an agent may read the error.
type refusal struct {
	why    string
	status int
}

func (r *refusal) Error() string { return r.why }

func isOutage(err error) bool { return errors.As(err, new(*outage)) }

func statusOf(err error) int {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.status
	}
	return 0
}

func shortPause(err error) (time.Duration, bool) {
	limited, ok := errors.AsType[*outage](err)
	if !ok || limited.until.IsZero() {
		return 0, false
	}
	return time.Until(limited.until), time.Until(limited.until) <= longestPause
}

// mayAsk keeps requests from a forge that is down, has rejected the token, or has said to wait.
func (c *Client) mayAsk() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var until time.Time
	if c.down == nil && c.cache.load(c.cache.waitFile(), &until) && time.Now().Before(until) {
		return c.rateLimited(until)
	}
	return c.down
}

func (c *Client) stopAsking(why error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.down == nil || !isOutage(why) {
		c.down = why
	}
	return why
}

func (c *Client) rateLimited(until time.Time) error {
	return &outage{why: fmt.Sprintf("the rate limit of %s is reached until %s", c.Host(), until.UTC().Format(time.RFC3339)), until: until}
}

// explain turns a failed request into an outage or a refusal.
func (c *Client) explain(response *github.Response, err error) error {
	if response == nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err
		}
		if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
			return c.stopAsking(&outage{why: c.Host() + " did not answer in time"})
		}
		return c.stopAsking(&outage{why: fmt.Sprintf("%s cannot be reached (%.200s)", c.Host(), err)})
	}
	status := response.StatusCode
	if wait, limited := waitAskedBy(response, err); limited {
		until := time.Now().Add(min(wait, longestWait))
		c.cache.save(c.cache.waitFile(), until)
		return c.rateLimited(until)
	}
	answered := fmt.Sprintf("%s answered %d %s", c.Host(), status, http.StatusText(status))
	remedy := cmp.Or(c.target.advice, "check the token from "+c.target.source)
	switch {
	case status >= http.StatusInternalServerError:
		return &outage{why: answered}
	case status == http.StatusUnauthorized:
		return c.stopAsking(&refusal{fmt.Sprintf("authentication failed: %s; %s", answered, remedy), status})
	case status == http.StatusForbidden:
		return &refusal{fmt.Sprintf("access was denied: %s; %s", answered, remedy), status}
	case status == http.StatusNotFound:
		return &refusal{fmt.Sprintf("%s, as it also does for a private repository without access; %s", answered, remedy), status}
	case status < http.StatusBadRequest:
		return &refusal{answered + ", as it may to ask for a sign-in; only redirects within that host's API are followed", status}
	}
	return &refusal{answered, status}
}

// waitAskedBy reads a primary or secondary rate limit, either of which may come as 403 or 429.
func waitAskedBy(response *github.Response, err error) (time.Duration, bool) {
	if response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if primary, ok := errors.AsType[*github.RateLimitError](err); ok {
		if primary.Rate.Reset.IsZero() {
			return defaultWait, true
		}
		return time.Until(primary.Rate.Reset.Time), true
	}
	plain, _ := errors.AsType[*github.ErrorResponse](err)
	isSecondary := errors.As(err, new(*github.AbuseRateLimitError)) || plain != nil && strings.Contains(plain.Message, "rate limit")
	return defaultWait, isSecondary || response.StatusCode == http.StatusTooManyRequests
}

// refused forgets what a refusal puts in doubt, so that a later outage cannot bring it back.
func (c *Client) refused(err error, file string) error {
	if statusOf(err) == http.StatusUnauthorized {
		return errors.Join(err, c.cache.revoke(c.cache.account))
	}
	return errors.Join(err, os.RemoveAll(file))
}

// lostAccess is for a refusal that shows the whole repository to be closed to the token.
func (c *Client) lostAccess(err error, statuses ...int) error {
	if slices.Contains(statuses, statusOf(err)) {
		return errors.Join(c.stopAsking(err), c.cache.revoke(c.cache.repository))
	}
	return err
}

// Rejected is the error by which the forge turned down the token, or access to
// the repository. After one, no earlier answer of this client may be used.
func (c *Client) Rejected() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if isOutage(c.down) {
		return nil
	}
	return c.down
}
