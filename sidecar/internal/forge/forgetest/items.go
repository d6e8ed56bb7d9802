package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Item is an issue or a pull request. Times are in days before today.
type Item struct {
	Number              int
	Title, Body, Author string
	Labels, Assignees   []string
	IdleDays            int
	// Closed is the state's reason, or "" if it is open.
	Closed       string
	ReopenedDays int
	BlockedBy    int
	Comments     []Comment

	Pull, Draft bool
	// MergedDays is above 0 for a merged pull request.
	MergedDays int
	// Unlisted is too old for the list of closed pull requests. Elsewhere is the other repository that it is in.
	Unlisted  bool
	Elsewhere string
	// Branch and Commit are a pull request's head, in Fork if that is set.
	Branch, Commit, Fork string
	// Reviews are "login STATE", oldest first. Runs and Statuses are "name outcome".
	Reviews, Runs, Statuses, Awaited []string
}

// Comment is one on an issue.
type Comment struct {
	Author, Body string
	Days         int
}

type object = map[string]any

func ago(days int) time.Time { return time.Now().UTC().Truncate(time.Hour).AddDate(0, 0, -days) }

func account(login string) object {
	if strings.HasSuffix(login, "[bot]") {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": cmp.Or(login, "reporter"), "type": "User"}
}

func each[T any](items []T, render func(T) object) []object {
	objects := []object{}
	for _, item := range items {
		objects = append(objects, render(item))
	}
	return objects
}

func (i Item) state() string {
	if i.Closed != "" || i.MergedDays > 0 {
		return "closed"
	}
	return "open"
}

func (i Item) commit() string { return cmp.Or(i.Commit, fmt.Sprintf("%040d", i.Number)) }

// orNull gives null for a zero value, as the API does.
func orNull[T any](isSet bool, value T) any {
	if !isSet {
		return nil
	}
	return value
}

func (s *Server) common(i Item) object {
	return object{
		"number": i.Number, "state": i.state(), "title": i.Title, "body": orNull(i.Body != "", i.Body), "user": account(i.Author),
		"html_url":  fmt.Sprintf("%s/%s/issues/%d", s.URL, cmp.Or(i.Elsewhere, Repository), i.Number),
		"assignees": each(i.Assignees, account), "labels": each(i.Labels, func(name string) object { return object{"name": name} }),
		"updated_at": ago(i.IdleDays),
	}
}

func (s *Server) issue(i Item) object {
	issue := s.common(i)
	issue["repository_url"], issue["comments"] = s.URL+"/repos/"+cmp.Or(i.Elsewhere, Repository), len(i.Comments)
	issue["state_reason"], issue["issue_dependencies_summary"] = orNull(i.Closed != "", i.Closed), object{"blocked_by": i.BlockedBy}
	if i.ReopenedDays > 0 {
		issue["state_reason"] = "reopened"
	}
	if i.Pull {
		issue["pull_request"] = object{"merged_at": orNull(i.MergedDays > 0, ago(i.MergedDays))}
	}
	return issue
}

func (s *Server) pull(i Item) object {
	pull := s.common(i)
	pull["draft"], pull["merged_at"], pull["requested_reviewers"] = i.Draft, orNull(i.MergedDays > 0, ago(i.MergedDays)), each(i.Awaited, account)
	pull["head"] = object{"ref": cmp.Or(i.Branch, "topic"), "sha": i.commit(), "repo": object{"full_name": cmp.Or(i.Fork, Repository)}}
	return pull
}

func (s *Server) timeline(i Item) (events []object) {
	for _, other := range s.items {
		if strings.Contains(other.Body, fmt.Sprintf("#%d", i.Number)) {
			source := s.issue(other)
			source["repository"] = object{"full_name": cmp.Or(other.Elsewhere, Repository)}
			events = append(events, object{"event": "cross-referenced", "created_at": ago(other.IdleDays), "source": object{"type": "issue", "issue": source}})
		}
	}
	if i.ReopenedDays > 0 {
		events = append(events, object{"event": "reopened", "created_at": ago(i.ReopenedDays)})
	}
	return events
}

func (s *Server) endpoints() map[string]http.HandlerFunc {
	listing := func(pullsOnly bool, render func(Item) object) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			s.page(w, r, "", each(slices.DeleteFunc(slices.Clone(s.items), func(i Item) bool {
				return i.state() != cmp.Or(r.URL.Query().Get("state"), "open") || pullsOnly && !i.Pull || i.Unlisted || i.Elsewhere != ""
			}), render))
		}
	}
	one := func(serve func(http.ResponseWriter, *http.Request, Item)) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			isNamed := func(i Item) bool {
				return strconv.Itoa(i.Number) == r.PathValue("number") || i.commit() == r.PathValue("ref")
			}
			if at := slices.IndexFunc(s.items, func(i Item) bool { return isNamed(i) && i.Elsewhere == "" }); at >= 0 {
				serve(w, r, s.items[at])
				return
			}
			refuse(w, http.StatusNotFound, "Not Found")
		}
	}
	part := func(key string, of func(Item) []object) http.HandlerFunc {
		return one(func(w http.ResponseWriter, r *http.Request, i Item) { s.page(w, r, key, of(i)) })
	}
	pairs := func(texts []string, render func(name, outcome string) object) []object {
		return each(texts, func(text string) object { name, outcome, _ := strings.Cut(text, " "); return render(name, outcome) })
	}
	return map[string]http.HandlerFunc{
		"/issues":                   listing(false, s.issue),
		"/pulls":                    listing(true, s.pull),
		"/issues/{number}":          one(func(w http.ResponseWriter, r *http.Request, i Item) { send(w, r, s.issue(i)) }),
		"/issues/{number}/timeline": part("", s.timeline),
		"/issues/{number}/comments": part("", func(i Item) []object {
			return each(i.Comments, func(c Comment) object {
				return object{"user": account(c.Author), "body": c.Body, "created_at": ago(c.Days)}
			})
		}),
		"/pulls/{number}/reviews": part("", func(i Item) []object {
			return pairs(i.Reviews, func(login, state string) object { return object{"user": account(login), "state": state} })
		}),
		"/commits/{ref}/check-runs": part("check_runs", func(i Item) []object {
			return pairs(i.Runs, func(name, outcome string) object {
				return object{"name": name, "conclusion": orNull(outcome != "", outcome)}
			})
		}),
		"/commits/{ref}/status": part("statuses", func(i Item) []object {
			return pairs(i.Statuses, func(name, state string) object { return object{"context": name, "state": state} })
		}),
	}
}
