package triage

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plain"
)

const (
	titleTerms = 40
	textTerms  = 120
	textBytes  = 4000

	// From alike, two items may be about one thing. From same, they nearly repeat each other.
	alike = 0.55
	same  = 0.9
)

// tag is what a title starts with by convention, as in "[Bug]: " or "feat(cli): ", or an issue's number.
var tag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*(\[[^\]]*\]:?\s*|(feat|chore|docs|perf|fix|wip|draft|rfc|proposal|question|feature request)(\([^)]*\))?!?:\s*)+|#\d+`)
})

// wording is the terms of an item's title, and of its title and body together.
type wording struct{ title, text []string }

func wordingOf(item forge.Item) wording {
	title := tag().ReplaceAllString(item.Title, " ")
	return wording{memory.Subject(title, titleTerms), memory.Subject(title+"\n"+substance(plain.Clip(item.Body, textBytes)), textTerms)}
}

// similarities scores each other item against one, from 0 to 1. A term that
// many of them have, such as the project's name or a template's words, counts for little.
func similarities(item forge.Item, others []forge.Item) []float64 {
	own, wordings := wordingOf(item), make([]wording, len(others))
	inTitles, inTexts := rarity{}, rarity{}
	for i, other := range others {
		wordings[i] = wordingOf(other)
		inTitles.add(wordings[i].title)
		inTexts.add(wordings[i].text)
	}
	scores := make([]float64, len(others))
	for i, other := range wordings {
		title, inTitle := inTitles.cosine(own.title, other.title)
		text, inText := inTexts.cosine(own.text, other.text)
		// One shared word is chance, unless it is all that the very same title has.
		if inTitle >= 2 || inTitle == 1 && strings.EqualFold(item.Title, others[i].Title) {
			scores[i] = title
		}
		// Bodies that agree can make up for titles in other words.
		if inText >= 5 {
			scores[i] = max(scores[i], 0.6*text+0.6*title)
		}
		if inText >= 12 && inTitle > 0 {
			scores[i] = max(scores[i], 0.8*text)
		}
		// Only the titles can show a repeat: two reports may differ in little but their subject.
		scores[i] = min(scores[i], max(title, alike), 1)
	}
	return scores
}

// rarity counts the items that have each term.
type rarity map[string]int

func (r rarity) add(terms []string) {
	for _, term := range terms {
		r[term]++
	}
}

func (r rarity) weight(term string) float64 { return 1 / math.Sqrt(float64(max(r[term], 1))) }

// cosine also counts the shared words. A path comes as several terms, and is one word by its name.
func (r rarity) cosine(a, b []string) (score float64, shared int) {
	var both, ofA, ofB float64
	inA := make(map[string]bool, len(a))
	for _, term := range a {
		inA[term], ofA = true, ofA+r.weight(term)
	}
	for _, term := range b {
		ofB += r.weight(term)
		if inA[term] {
			both += r.weight(term)
			if !strings.HasPrefix(term, "/") {
				shared++
			}
		}
	}
	if both == 0 {
		return 0, 0
	}
	return both / math.Sqrt(ofA*ofB), shared
}
