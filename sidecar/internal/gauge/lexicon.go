package gauge

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// cue is a set of things that a word signals.
type cue uint64

const (
	glue      cue = 1 << iota // grammar and politeness
	generic                   // a noun that fits any task
	action                    // asks for a change
	definite                  // a change that says its own result, as rename does
	creates                   // any path in the sentence may be new
	adds                      // a path straight after it may be new
	moves                     // the sentence's last path may be new
	expected                  // what should be
	outcome                   // what code does
	observed                  // what is wrong now
	condition                 // when it happens
	limit                     // a bound or a prohibition
	check                     // a way to verify
	shape                     // the form of the result
	example
	edge
	audience
	priority
	vague
	hedge // the writer has not decided
	joins
	broad // work that spans a system
	asks
	coding
	creative
	summarises
	extracts
	transforms
	analyses
)

// rewarded cues raise a score, so they are what a list of keywords is made of.
const rewarded = generic | action | definite | expected | outcome | observed | condition | limit | check | shape | example | edge

func (c cue) has(oneOf cue) bool { return c&oneOf != 0 }

// A language lists its words by cue. An underscore joins a phrase of two words,
// and a star ends a stem.
type language map[cue]string

type lexicon struct {
	words, stems map[string]cue
}

var knownWords = sync.OnceValue(func() lexicon {
	known := lexicon{words: make(map[string]cue, 2048), stems: map[string]cue{}}
	for _, each := range languages() {
		for cues, list := range each {
			for word := range strings.FieldsSeq(list) {
				if stem, isStem := strings.CutSuffix(word, "*"); isStem {
					known.stems[stem] |= cues
				} else {
					known.words[word] |= cues
				}
			}
		}
	}
	return known
})

func languages() []language {
	return []language{english(), spanish(), portuguese(), french(), german(), russian(), chinese(), japanese(), korean()}
}

// The lengths of stems, in bytes.
const minStem, maxStem = 4, 20

// word looks up a word in lower case.
func (l lexicon) word(word []byte) cue {
	if cues, ok := l.words[string(word)]; ok {
		return cues
	}
	for n := min(len(word), maxStem); n >= minStem; n-- {
		if n == len(word) || utf8.RuneStart(word[n]) {
			if cues, ok := l.stems[string(word[:n])]; ok {
				return cues
			}
		}
	}
	return 0
}

// leading finds the longest word at the start of text that has no spaces. Its length is 0 if there is none.
func (l lexicon) leading(text string) (cues cue, length int) {
	const longest, runeBytes = 5, 3
	for n := min(len(text), longest*runeBytes) / runeBytes * runeBytes; n > 0; n -= runeBytes {
		if cues, ok := l.words[text[:n]]; ok {
			return cues, n
		}
	}
	return 0, 0
}

// unspaced covers the scripts in which a space does not end each word: kana, Han and Hangul.
func unspaced(r rune) bool {
	return r >= 0x3041 && r <= 0x30ff || r >= 0x3400 && r <= 0x9fff || r >= 0xac00 && r <= 0xd7a3
}

func appendLower(to []byte, word string) []byte {
	for _, r := range word {
		if r == '’' {
			r = '\''
		}
		to = utf8.AppendRune(to, unicode.ToLower(r))
	}
	return to
}
