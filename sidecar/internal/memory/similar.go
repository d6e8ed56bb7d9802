package memory

import (
	"context"
	"math"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/store"
)

const (
	similarShown = 3
	// similarWeighed is how many of the best matches get a closer look.
	similarWeighed = 6
	// leastLikeness is the cosine between two goals from which they are about the same thing.
	leastLikeness = 0.4
	// telling is the weight of a term that is enough by itself.
	telling = 1.5
)

// Similar returns the episodes that are about the same thing as a goal, best first.
func Similar(ctx context.Context, db *store.Store, goal string) ([]schema.SimilarEpisode, error) {
	similar, terms := []schema.SimilarEpisode{}, subject(goal)
	if len(terms) == 0 {
		return similar, nil
	}
	found, err := search(ctx, db, terms, "")
	if err != nil {
		return similar, err
	}
	weights := found.weights()
	candidates := slices.DeleteFunc(found.best(similarWeighed), func(id int) bool { return found.likeness(weights, id, nil) < leastLikeness })
	// The first few nearly always do, and reading an episode costs more than finding it.
	for ids := range slices.Chunk(candidates, similarShown) {
		episodes, err := db.Episodes(ctx, ids)
		if err != nil {
			return similar, err
		}
		for _, episode := range episodes {
			if found.likeness(weights, int(episode.ID), subject(episode.Goal)) < leastLikeness {
				continue
			}
			similar = append(similar, schema.SimilarEpisode{
				Goal: plain.Clip(episode.Goal, goalShown), TaskType: episode.TaskType, Summary: episode.Summary,
				StopReason: episode.StopReason, ScoreFinal: episode.ScoreFinal,
			})
			if len(similar) == similarShown {
				return similar, nil
			}
		}
	}
	return similar, nil
}

// Subject lists the first distinct terms that say what a text is about: its
// paths, and the stems of its words but for those that nearly any task has.
func Subject(text string, limit int) []string {
	return newTermSet(limit).addText(text, isEveryday).list
}

func subject(goal string) []string { return Subject(plain.Clip(goal, searchedBytes), headlineTerms) }

// weight is how much it means that two goals share a term. A small store cannot
// show which words are rare, but long ones tend to be.
func weight(term string) float64 {
	const longStem = 8
	if strings.HasPrefix(term, fileMark) || len(term) >= longStem {
		return telling
	}
	return 1
}

// weights is the weight of each term of the query, and less for those that the project uses all the time.
func (m matches) weights() []float64 {
	const fewEpisodes, commonShare, common = 10, 10, 0.5
	weights := make([]float64, len(m.terms))
	for i, term := range m.terms {
		weights[i] = weight(term)
		if m.sets[term].Count() > max(fewEpisodes, m.newest/commonShare) {
			weights[i] = common
		}
	}
	return weights
}

// likeness is the cosine between the query and an episode with that subject. It
// is 0 if they share too little to tell, and highest with no subject.
func (m matches) likeness(weights []float64, id int, subject []string) float64 {
	var shared, ours, theirs float64
	for i, term := range m.terms {
		ours += weights[i]
		// An episode has many terms, so one that its goal starts with counts for more.
		if m.sets[headlineMark+term].Has(id) || m.sets[term].Has(id) && weights[i] == telling {
			shared += weights[i]
		} else if m.sets[term].Has(id) {
			shared += weights[i] / 2
		}
	}
	if shared < max(1, min(telling, ours)) {
		return 0
	}
	for _, term := range subject {
		if !slices.Contains(m.terms, term) {
			theirs += weight(term)
		}
	}
	return shared / math.Sqrt(ours*(shared+theirs))
}
