// Package memory keeps what past loops taught: episodes to search, and the
// tallies that the stopping policy learns from.
package memory

import (
	"path"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/store"
)

const (
	// headlineTerms is how many of a goal's first terms say what it is about.
	headlineTerms = 24
	goalTerms     = 200
	// storyTerms is for the summary, the failures and the cheats, and fileTerms for the files.
	storyTerms = 150
	fileTerms  = 400
	// searchedBytes is how much of a goal or a query is read.
	searchedBytes = 8 << 10
)

// Index makes an episode ready to store: without secrets, and with the terms
// that find it. files are all that it touched, of which its tags may show few.
func Index(episode schema.Episode, files []string) store.IndexedEpisode {
	episode.Goal, episode.Summary = secret.Redact(episode.Goal), secret.Redact(episode.Summary)
	episode.Tags, episode.FixedBy = append([]string{}, episode.Tags...), append([]string{}, episode.FixedBy...)
	episode.Failed, episode.Cheats = append([]string{}, episode.Failed...), append([]schema.Cheat{}, episode.Cheats...)

	terms := newTermSet(goalTerms).addText(plain.Clip(episode.Goal, searchedBytes), keepAll)
	terms.limit += headlineTerms + 1
	for _, term := range newTermSet(headlineTerms).addText(plain.Clip(episode.Goal, searchedBytes), isFiller).list {
		terms.add(headlineMark + term)
	}
	terms.add(typeTerm(episode.TaskType))

	terms.limit = len(terms.list) + storyTerms
	terms.addText(episode.Summary, isFiller)
	for i, cheat := range episode.Cheats {
		episode.Cheats[i].Message = secret.Redact(cheat.Message)
		terms.addText(cheat.Rule, isFiller)
	}
	for i, name := range episode.Failed {
		episode.Failed[i] = secret.Redact(name)
		terms.addText(episode.Failed[i], isFiller)
	}

	terms.limit = len(terms.list) + fileTerms
	for _, file := range files {
		terms.addPath(file)
		terms.addText(path.Base(file), isFiller)
	}
	for _, file := range files {
		for folder := path.Dir(file); len(folder) > 1 && !terms.full(); folder = path.Dir(folder) {
			terms.addPath(folder)
		}
	}
	return store.IndexedEpisode{Episode: episode, Terms: terms.list}
}

func keepAll(string) bool { return false }

// Keep is Clip for a text that will be stored. It removes secrets first, since a cut could hide one from the redactor.
func Keep(text string, limit int) string {
	const longestSecret = 8 << 10
	return plain.Clip(secret.Redact(plain.Clip(text, limit+longestSecret)), limit)
}
