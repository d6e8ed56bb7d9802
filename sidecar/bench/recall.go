package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
)

const (
	// The oldest episode has each of these, and every other about half of them.
	commonWords = "cache request timeout parser server retry"
	oldestGoal  = "Mend the quokka " + commonWords
	oldestFile  = "src/marsupial/pouch.go"
)

// pastEpisode is a made-up episode. No other has all of the oldest one's common words.
func pastEpisode(number int, random *rand.Rand) store.IndexedEpisode {
	episode, file := schema.Episode{Goal: oldestGoal, TaskType: "bugfix"}, oldestFile
	if number > 0 {
		words := strings.Fields(commonWords)
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		episode.Goal = fmt.Sprintf("Mend the %s of %s, ticket %d", strings.Join(words[:1+random.IntN(len(words)-1)], " "), topics(random, 6), number)
		episode.TaskType = []string{"bugfix", "feature", "analysis"}[random.IntN(3)]
		file = fmt.Sprintf("src/package%d/file%d.go", random.IntN(50), random.IntN(40))
	}
	episode.EpisodeType, episode.Status, episode.StopReason = "agent_loop", schema.Verified, schema.StopGoal
	episode.Summary, episode.Tags = "Ended verified after 2 steps. Fixed by changing "+file+".", []string{file}
	return memory.Index(episode, episode.Tags)
}

// topics draws words of which a few are frequent and most are rare.
func topics(random *rand.Rand, count int) string {
	zipf, words := rand.NewZipf(random, 1.1, 2, 5000), make([]string, count)
	for i := range words {
		words[i] = fmt.Sprint("topic", zipf.Uint64())
	}
	return strings.Join(words, " ")
}

// startLongGoal searches for as many terms as a goal can have, and the most frequent at that.
// It runs outside the repository, so that no snapshot hides the search.
func startLongGoal(ctx context.Context, l *lab) (comparison, error) {
	p, err := l.project(ctx, largeProject())
	if err != nil {
		return comparison{}, err
	}
	c, err := connect(ctx, slices.Concat(l.servers[0], []string{"--db", p.db}), p.private, l.scratch)
	if err != nil {
		return comparison{}, err
	}
	defer c.close()
	goal := oldestGoal + " in " + oldestFile
	for topic := range 20 {
		goal += fmt.Sprint(" topic", topic)
	}
	return schedule{warmUps: 10, rounds: 101}.compare(func() (reading, error) {
		var started schema.LoopStarted
		got, err := c.call("loop_start", object{"goal": goal}, &started)
		if err != nil {
			return nil, err
		}
		return got, expect(len(started.SimilarEpisodes) > 0 && started.SimilarEpisodes[0].Goal == oldestGoal, "the oldest episode first", started)
	})
}
