package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	schema "loopllm/shared-schema"
)

const (
	maxPages         = 10
	maxResponseBytes = 16 << 20
	// maxPageItems is ten times what is asked for. Each costs memory, however short it is.
	maxPageItems = 1000
)

// get gives the forge's answer, or during an outage the last one that this token was given.
func get[T any](ctx context.Context, c *Client, url string) (answer[T], error) {
	// Another version may keep other fields.
	file := c.cache.fileFor(schema.Version + url)
	var last answer[T]
	if !c.cache.load(file, &last) {
		last = answer[T]{}
	}
	fresh, err := fetch(ctx, c, url, last)
	if pause, ok := shortPause(err); ok {
		select {
		case <-time.After(pause):
			fresh, err = fetch(ctx, c, url, last)
		case <-ctx.Done():
		}
	}
	switch {
	case ctx.Err() != nil:
		return answer[T]{}, ctx.Err()
	case err == nil:
		c.cache.save(file, fresh)
		return fresh, nil
	case !isOutage(err):
		return answer[T]{}, c.refused(err, file)
	case last.At.IsZero():
		return answer[T]{}, err
	}
	c.servedStale(last.At, err)
	return last, nil
}

// fetch makes one conditional request.
func fetch[T any](ctx context.Context, c *Client, url string, last answer[T]) (fresh answer[T], err error) {
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	if err := c.mayAsk(); err != nil {
		return fresh, err
	}
	ctx, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	request, err := c.github.NewRequest(ctx, http.MethodGet, url, nil)
	if err != nil {
		return fresh, err
	}
	if last.ETag != "" {
		request.Header.Set("If-None-Match", last.ETag)
	}
	response, err := c.github.BareDo(request)
	switch {
	case response != nil && response.StatusCode == http.StatusNotModified && last.ETag != "":
		fresh = last
		// A full page that has not changed may have gained a successor.
		if next := nextLink(response); next != "" {
			fresh.Next = next
		}
	case err != nil:
		return fresh, c.explain(response, err)
	default:
		defer response.Body.Close()
		if err := json.NewDecoder(http.MaxBytesReader(nil, response.Body, maxResponseBytes)).Decode(&fresh.Value); err != nil {
			// A captive portal or a broken connection gives this.
			return fresh, &outage{why: c.Host() + " gave an answer that is cut short, too large or not GitHub's"}
		}
		fresh.ETag, fresh.Next = response.Header.Get("ETag"), nextLink(response)
	}
	fresh.At = time.Now()
	return fresh, nil
}

func nextLink(response *github.Response) string {
	for link := range strings.SplitSeq(strings.Join(response.Header.Values("Link"), ","), "<") {
		if url, parameters, _ := strings.Cut(link, ">"); strings.Contains(parameters, `rel="next"`) {
			return url
		}
	}
	return ""
}

// list follows the forge's links through pages of type P, and notes it if it stops before the end.
func list[P, T any](ctx context.Context, c *Client, what, url string, items func(P) []T) (all []T, err error) {
	for pages := 0; url != ""; pages++ {
		if pages == maxPages || pages > 0 && !c.isOwn(url) {
			why := fmt.Sprintf("the cap is %d pages", maxPages)
			if pages < maxPages {
				why = "the link to the next page leads to another host"
			}
			c.note(fmt.Sprintf("Only the first %d %s were read: %s.", len(all), what, why))
			break
		}
		got, err := get[P](ctx, c, url)
		if err != nil {
			return nil, err
		}
		all, url = append(all, items(got.Value)...), got.Next
	}
	return all, nil
}

// page is a JSON array that is counted before it is decoded.
type page[T any] []T

func (p *page[T]) UnmarshalJSON(text []byte) error {
	var counted []struct{}
	if err := json.Unmarshal(text, &counted); err != nil || len(counted) > maxPageItems {
		return cmp.Or(err, errors.New("too many items"))
	}
	return json.Unmarshal(text, (*[]T)(p))
}

func whole[T any](items page[T]) []T { return items }
