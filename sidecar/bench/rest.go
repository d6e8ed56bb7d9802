package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
)

const (
	restClients, loopsEach = 64, 5
	restToken              = "a-token-for-the-benchmark"
)

// restClient has a connection of its own, and keeps its first error.
type restClient struct {
	ctx  context.Context
	url  string
	http http.Client
	err  error
}

func restCall[T any](c *restClient, path string, args object) (answer T) {
	if c.err != nil {
		return answer
	}
	body, _ := json.Marshal(args) // plain values cannot fail
	request, err := http.NewRequestWithContext(c.ctx, http.MethodPost, c.url+path, bytes.NewReader(body))
	if c.err = err; err != nil {
		return answer
	}
	request.Header.Set("Authorization", "Bearer "+restToken)
	response, err := c.http.Do(request)
	if c.err = err; err != nil {
		return answer
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	c.err = errors.Join(err, expect(response.StatusCode == http.StatusOK, "200 from "+path, string(text)), json.Unmarshal(text, &answer))
	return answer
}

// work takes a task of the shared plan for each of its loops. It returns the loops' ids.
func (c *restClient) work(planID string) (loops []string) {
	for range loopsEach {
		task := restCall[schema.PlanNext](c, "/plan/next", object{"plan_id": planID}).ID
		restCall[schema.Intercepted](c, "/intercept", object{"prompt": "Summarise " + task})
		id := restCall[schema.LoopStarted](c, "/loop/start", object{"goal": "Summarise " + task}).SessionID
		for _, score := range []float64{0.3, 0.6, 0.9} {
			restCall[schema.StepResult](c, "/loop/step", object{"session_id": id, "score": score})
		}
		restCall[schema.LoopEnded](c, "/loop/end", object{"session_id": id})
		restCall[schema.PlanUpdated](c, "/plan/update", object{"plan_id": planID, "task_id": task, "output_score": 0.9})
		loops = append(loops, id)
	}
	return loops
}

// restCrowd fails on any error or lost write. The server is killed before its store is read.
func restCrowd(ctx context.Context, l *lab) (comparison, error) {
	return schedule{rounds: 3}.compare(func() (reading, error) {
		dir, err := l.newFolder()
		if err != nil {
			return nil, err
		}
		server := command(ctx, dir, l.binary, "serve", "--port", "0", "--json", "--db", dir+"/store.db")
		server.Env = append(os.Environ(), "LOOPLLM_TOKEN="+restToken)
		stdout, err := server.StdoutPipe()
		if err = errors.Join(err, server.Start()); err != nil {
			return nil, err
		}
		var serving schema.Serving
		var crowd crowdsWork
		if err = json.NewDecoder(stdout).Decode(&serving); err == nil {
			crowd, err = runCrowd(ctx, serving.URL)
		}
		_, _ = server.Process.Kill(), server.Wait()
		if err != nil {
			return nil, err
		}
		return took(crowd.took), crowd.allStored(ctx, dir+"/store.db")
	})
}

type crowdsWork struct {
	planID string
	loops  [restClients][]string
	took   time.Duration
}

func runCrowd(ctx context.Context, url string) (crowd crowdsWork, _ error) {
	connect := func() *restClient {
		return &restClient{ctx: ctx, url: url, http: http.Client{Transport: &http.Transport{}}}
	}
	var tasks []object
	for i := range restClients * loopsEach {
		tasks = append(tasks, object{"id": fmt.Sprint("t", i), "title": fmt.Sprint("Chapter ", i)})
	}
	first := connect()
	if crowd.planID = restCall[schema.Plan](first, "/plan/register", object{"goal": "Summarise the book", "tasks": tasks}).PlanID; first.err != nil {
		return crowd, first.err
	}
	var clients errgroup.Group
	began := time.Now()
	for i := range restClients {
		clients.Go(func() error {
			client := connect()
			crowd.loops[i] = client.work(crowd.planID)
			return client.err
		})
	}
	err := clients.Wait()
	crowd.took = time.Since(began)
	return crowd, err
}

func (c crowdsWork) allStored(ctx context.Context, path string) error {
	db, err := store.Open(ctx, path)
	if err != nil {
		return err
	}
	defer db.Close()
	const total = restClients * loopsEach
	for _, ids := range c.loops {
		for _, id := range ids {
			if steps, err := db.Steps(ctx, id); err != nil || len(steps) != 3 {
				return errors.Join(err, expect(false, "3 steps", len(steps)))
			}
		}
	}
	prompts, errPrompts := db.CountPrompts(ctx)
	episodes, errEpisodes := db.LatestEpisodes(ctx, 3*total)
	converged := 0
	for _, episode := range episodes {
		if episode.EpisodeType == "agent_loop" && episode.Converged {
			converged++
		}
	}
	plan, errPlan := db.Plan(ctx, c.planID)
	priors, errPriors := memory.Priors(ctx, db, schema.ReportArgs{TaskType: "general"})
	if err := errors.Join(errPrompts, errEpisodes, errPlan, errPriors, expect(len(priors) == 1, "one pair", priors)); err != nil {
		return err
	}
	counts := [...]int{prompts, converged, priors[0].TotalCalls, plan.Counts[schema.NodeVerified]}
	return expect(counts == [...]int{total, total, total, total}, fmt.Sprint(total, " prompts, episodes, lessons and finished tasks"), counts)
}

// noFault is met by any run that ends, since a fault ends the measurement with an error.
func noFault() target {
	return target{text: "no error, no lost write", met: func(float64, float64) bool { return true }}
}
