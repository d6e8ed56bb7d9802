package forge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Account is a person or a bot.
type Account struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

// Is says whether the account has a login, which must not be empty.
func (a Account) Is(login string) bool { return login != "" && strings.EqualFold(a.Login, login) }

// IsBot says whether the account is an app's.
func (a Account) IsBot() bool { return a.Type == "Bot" }

// Item is what issues and pull requests share.
type Item struct {
	Number    int       `json:"number"`
	State     string    `json:"state"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	URL       string    `json:"html_url"`
	Author    Account   `json:"user"`
	Assignees []Account `json:"assignees"`
	Labels    []Label   `json:"labels"`
	UpdatedAt time.Time `json:"updated_at"`
}

// IsOpen says whether the item is neither closed nor merged.
func (i Item) IsOpen() bool { return i.State == "open" }

// Label is a label's name.
type Label string

// UnmarshalJSON takes both forms that the API documents: a name, and an object with one.
func (l *Label) UnmarshalJSON(text []byte) error {
	var label struct{ Name string }
	err := json.Unmarshal(text, &label.Name)
	if err != nil {
		err = json.Unmarshal(text, &label)
	}
	*l = Label(label.Name)
	return err
}

// Issue is an issue, or a pull request as the issues API shows it.
type Issue struct {
	Item
	StateReason  string `json:"state_reason"`
	Locked       bool   `json:"locked"`
	Comments     int    `json:"comments"`
	Dependencies struct {
		BlockedBy int `json:"blocked_by"`
	} `json:"issue_dependencies_summary"`
	// Pull is set for a pull request.
	Pull *struct {
		MergedAt time.Time `json:"merged_at"`
	} `json:"pull_request"`
	RepositoryURL string     `json:"repository_url"`
	Repository    Repository `json:"repository"`
}

// Repository names the repository of something that may be in another one.
type Repository struct {
	FullName string `json:"full_name"`
}

// Comment is a comment on an issue.
type Comment struct {
	Author    Account   `json:"user"`
	Body      string    `json:"body"`
	CreatedAt time.Time `json:"created_at"`
}

// Event is an entry of an issue's timeline.
type Event struct {
	Kind      string    `json:"event"`
	CreatedAt time.Time `json:"created_at"`
	// Source has the issue or pull request of a cross-referenced event.
	Source struct {
		Issue *Issue `json:"issue"`
	} `json:"source"`
}

func (c *Client) path(format string, args ...any) string {
	return "repos/" + c.target.repository + "/" + fmt.Sprintf(format, args...)
}

// Viewer is the login of the token's owner.
func (c *Client) Viewer(ctx context.Context) (string, error) {
	if c.target.token == "" {
		return "", errors.New("there is no token to say who you are")
	}
	viewer, err := get[Account](ctx, c, "user")
	if statusOf(err) == http.StatusForbidden {
		return "", errors.New("the token does not say who you are, as a workflow's or an app's never does")
	}
	return viewer.Value.Login, err
}

// Issue reads one issue.
func (c *Client) Issue(ctx context.Context, number int) (Issue, error) {
	issue, err := get[Issue](ctx, c, c.path("issues/%d", number))
	switch statusOf(err) {
	case http.StatusGone:
		return Issue{}, errors.New("it was deleted, or the repository has issues turned off")
	case http.StatusNotFound:
		return Issue{}, fmt.Errorf("it was not found: %w", err)
	}
	return issue.Value, c.lostAccess(err, http.StatusForbidden)
}

// OpenIssues lists open issues, most recently updated first.
func (c *Client) OpenIssues(ctx context.Context) ([]Issue, error) {
	all, err := list(ctx, c, "open issues and pull requests", c.path("issues?state=open&sort=updated&per_page=100"), whole[Issue])
	issues := slices.DeleteFunc(all, func(each Issue) bool { return each.Pull != nil })
	return distinct(issues, func(each Issue) int { return each.Number }), c.lostAccess(err, http.StatusForbidden, http.StatusNotFound)
}

// Comments lists an issue's comments, oldest first.
func (c *Client) Comments(ctx context.Context, number int) ([]Comment, error) {
	return list(ctx, c, fmt.Sprintf("comments of #%d", number), c.path("issues/%d/comments?per_page=100", number), whole[Comment])
}

// Timeline lists an issue's events, oldest first.
func (c *Client) Timeline(ctx context.Context, number int) ([]Event, error) {
	return list(ctx, c, fmt.Sprintf("events of #%d", number), c.path("issues/%d/timeline?per_page=100", number), whole[Event])
}

// distinct drops the repeats of a list that shifted between its pages.
func distinct[T any](items []T, number func(T) int) []T {
	seen := map[int]bool{}
	return slices.DeleteFunc(items, func(each T) bool {
		repeated := seen[number(each)]
		seen[number(each)] = true
		return repeated
	})
}
