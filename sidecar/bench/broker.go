package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	schema "loopllm/shared-schema"
)

// guest is a client of the broker with a workspace in a repository.
type guest struct {
	*client
	lab   *lab
	repo  *repository
	token string
}

// asGuest measures work in the large repository, changed, through a workspace of a mode.
func asGuest(mode schema.BrokerMode, work func(context.Context, guest) (comparison, error)) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		repo, err := l.project(ctx, largeProject())
		if err == nil {
			err = repo.change(ctx)
		}
		if err != nil {
			return comparison{}, err
		}
		var task schema.BrokerHandoff
		if _, err := l.loopllm(ctx, repo.root, &task, "broker", "review"); err != nil {
			return comparison{}, err
		}
		c, err := connect(ctx, []string{l.binary, "broker", "serve", "--stdio"}, l.scratch, l.scratch)
		if err != nil {
			return comparison{}, err
		}
		defer c.close()
		var opened schema.BrokerOpened
		selection := object{"repository_id": task.RepositoryID, "task_id": task.TaskID, "mode": mode, "request_id": rand.Text()}
		if _, err := c.callExactly("workspace_open", selection, &opened); err != nil {
			return comparison{}, err
		}
		return work(ctx, guest{client: c, lab: l, repo: repo.repository, token: opened.WorkspaceToken})
	}
}

// readMany reads another file in each round, and none that was changed.
func (g guest) readMany(call func(tool string, arguments object, answer any) (reading, error)) (comparison, error) {
	number := 0
	return schedule{warmUps: 10, rounds: 301}.compare(func() (reading, error) {
		number += 307
		var page schema.BrokerRead
		got, err := call("read", object{"workspace_token": g.token, "path": sourcePath(number)}, &page)
		if err != nil {
			return nil, err
		}
		return got, expect(page.Content == sourceText(number, 0), "the text of "+sourcePath(number), page)
	})
}

func brokerRead(_ context.Context, g guest) (comparison, error) { return g.readMany(g.callExactly) }

func brokerReadOverHTTP(ctx context.Context, g guest) (comparison, error) {
	var access, listening schema.BrokerAccess
	if _, err := g.lab.loopllm(ctx, g.lab.scratch, &access, "broker", "token"); err != nil {
		return comparison{}, err
	}
	server := command(ctx, g.lab.scratch, g.lab.binary, "broker", "serve", "--port", "0", "--json")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return comparison{}, err
	}
	defer (&client{server: server}).close()
	if err := json.NewDecoder(out).Decode(&listening); err != nil {
		return comparison{}, err
	}
	return g.readMany(func(tool string, arguments object, answer any) (reading, error) {
		return postCall(ctx, listening.URL, access.Token, object{"name": tool, "arguments": arguments}, answer)
	})
}

func postCall(ctx context.Context, url, token string, params object, answer any) (reading, error) {
	message, _ := json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}) // strings cannot fail
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	began := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	event, err := io.ReadAll(response.Body)
	got := took(time.Since(began))
	if err != nil {
		return nil, err
	}
	_, data, _ := bytes.Cut(event, []byte("data: "))
	var reply struct {
		Result struct{ StructuredContent any }
	}
	reply.Result.StructuredContent = answer
	return got, json.Unmarshal(data, &reply)
}

// brokerSearch looks for the lines of one late file, so that neither side can stop early.
func brokerSearch(ctx context.Context, g guest) (comparison, error) {
	number := g.repo.files - 2
	query, lines := fmt.Sprintf("of file %06d", number), strings.Count(sourceText(number, 0), "\n")
	return schedule{warmUps: 1, rounds: 7}.compare(func() (reading, error) {
		var found schema.BrokerFound
		got, err := g.callExactly("search", object{"workspace_token": g.token, "query": query}, &found)
		if err != nil {
			return nil, err
		}
		return got, expect(len(found.Matches) == lines && found.Matches[0].Path == sourcePath(number), "the lines of "+sourcePath(number), found)
	}, func() (reading, error) {
		done, err := g.repo.git(ctx, "grep", "-n", "-F", query)
		if err != nil {
			return nil, err
		}
		return took(done.took), expect(strings.Count(done.stdout, "\n") == lines, "the lines of "+sourcePath(number), done.stdout)
	})
}
