package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
)

const (
	largeMemory = 100_000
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

func (l *lab) largeMemory(ctx context.Context) (string, error) {
	if l.memoryStore != "" {
		return l.memoryStore, nil
	}
	l.memoryStore = filepath.Join(l.scratch, "memory.db")
	db, err := store.Open(ctx, l.memoryStore)
	if err != nil {
		return "", err
	}
	defer db.Close()
	random, batch := rand.New(rand.NewPCG(1, 2)), make([]store.IndexedEpisode, 1000)
	for first := 0; err == nil && first < largeMemory; first += len(batch) {
		for i := range batch {
			batch[i] = pastEpisode(first+i, random)
		}
		err = db.AddEpisodes(ctx, batch)
	}
	return l.memoryStore, err
}

func inLargeMemory(work loopTrial) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		db, err := l.largeMemory(ctx)
		if err != nil {
			return comparison{}, err
		}
		dir, err := l.newFolder()
		if err != nil {
			return comparison{}, err
		}
		c, err := connect(ctx, slices.Concat(l.servers[0], []string{"--db", db}), dir, dir)
		if err != nil {
			return comparison{}, err
		}
		defer c.close()
		return schedule{warmUps: 10, rounds: 101}.compare(func() (reading, error) { return work(c) })
	}
}

func recallRareWord(c *client) (reading, error) {
	return recallOldest(c, object{"query": "quokka timeout"})
}

func recallCommonWords(c *client) (reading, error) {
	return recallOldest(c, object{"query": "mend " + commonWords})
}

func recallOfType(c *client) (reading, error) {
	return recallOldest(c, object{"query": "mend " + commonWords, "task_type": "bugfix"})
}

func recallFile(c *client) (reading, error) {
	return recallOldest(c, object{"query": "cache", "files": []string{oldestFile}})
}

func recallOldest(c *client, arguments object) (reading, error) {
	var recalled schema.Recalled
	got, err := c.call("recall", arguments, &recalled)
	if err != nil {
		return nil, err
	}
	return got, expect(recalled.Count == 5 && recalled.Episodes[0].Goal == oldestGoal, "five episodes, the oldest first", recalled)
}

// startLongGoal searches for as many terms as a goal can have, and the most frequent at that.
func startLongGoal(c *client) (reading, error) {
	goal := oldestGoal + " in " + oldestFile
	for topic := range 20 {
		goal += fmt.Sprint(" topic", topic)
	}
	var started schema.LoopStarted
	got, err := c.call("loop_start", object{"goal": goal}, &started)
	if err != nil {
		return nil, err
	}
	return got, expect(len(started.SimilarEpisodes) > 0 && started.SimilarEpisodes[0].Goal == oldestGoal, "the oldest episode first", started)
}
