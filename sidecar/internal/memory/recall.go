package memory

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
)

const (
	defaultRecall = 5
	maxRecall     = 50
	maxQueryTerms = 32
	maxQueryFiles = 20
	// goalShown keeps a pasted bug report from filling the agent's context.
	goalShown = 300
	// headlineBonus is what a term adds for being in the headline of a goal.
	headlineBonus = 0.5
)

// Recall ranks all of a project's episodes by the words and files asked for.
func Recall(ctx context.Context, db *store.Store, args schema.RecallArgs) (schema.Recalled, error) {
	switch {
	case strings.TrimSpace(args.Query+strings.Join(args.Files, "")) == "":
		return schema.Recalled{}, errors.New("query is empty")
	case args.K < 0 || args.K > maxRecall:
		return schema.Recalled{}, fmt.Errorf("k must be from 1 to %d", maxRecall)
	case len(args.Files) > maxQueryFiles:
		return schema.Recalled{}, fmt.Errorf("files takes at most %d paths", maxQueryFiles)
	case args.K == 0:
		args.K = defaultRecall
	}
	text := plain.Clip(args.Query, searchedBytes)
	query := newTermSet(maxQueryTerms).addText(text, isFiller)
	if len(query.list) == 0 {
		query.addText(text, keepAll)
	}
	query.limit += maxQueryFiles * pathDepth
	for _, file := range args.Files {
		query.addPath(plain.Clip(file, searchedBytes))
	}
	found, err := search(ctx, db, query.list, args.TaskType)
	if err != nil {
		return schema.Recalled{}, err
	}
	episodes, err := db.Episodes(ctx, found.best(args.K))
	for i := range episodes {
		episodes[i].Goal = plain.Clip(episodes[i].Goal, goalShown)
	}
	return schema.Recalled{Query: plain.Clip(args.Query, goalShown), Count: len(episodes), Episodes: episodes}, err
}

// matches is which episodes have each term of a query.
type matches struct {
	terms    []string
	taskType string
	sets     map[string]store.EpisodeSet
	newest   int
}

// search keeps to one task type if that is given.
func search(ctx context.Context, db *store.Store, terms []string, taskType string) (found matches, err error) {
	wanted := slices.Clone(terms)
	for _, term := range terms {
		wanted = append(wanted, headlineMark+term)
	}
	if taskType != "" {
		wanted = append(wanted, typeTerm(taskType))
	}
	found = matches{terms: terms, taskType: taskType}
	found.sets, found.newest, err = db.Matches(ctx, wanted)
	return found, err
}

// best lists the episodes with the highest scores, and the newest of equals first.
func (m matches) best(limit int) []int {
	scores, ofType := m.scores(), m.sets[typeTerm(m.taskType)]
	var ids []int
	var floor float32
	for id := m.newest; id > 0; id-- {
		if scores[id] <= floor || m.taskType != "" && !ofType.Has(id) {
			continue
		}
		place := len(ids)
		for place > 0 && scores[ids[place-1]] < scores[id] {
			place--
		}
		if ids = slices.Insert(ids, place, id); len(ids) >= limit {
			ids, floor = ids[:limit], scores[ids[limit-1]]
		}
	}
	return ids
}

// scores adds up each episode's terms, weighted by their rarity as in BM25.
func (m matches) scores() []float32 {
	scores := make([]float32, m.newest+1)
	for _, term := range m.terms {
		count := float64(m.sets[term].Count())
		rarity := float32(math.Log(1 + (float64(m.newest)-count+0.5)/(count+0.5)))
		for id := range m.sets[term].All() {
			scores[id] += rarity
		}
		for id := range m.sets[headlineMark+term].All() {
			scores[id] += headlineBonus * rarity
		}
	}
	return scores
}
