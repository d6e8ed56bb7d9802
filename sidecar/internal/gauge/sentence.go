package gauge

import (
	"slices"
	"unicode/utf8"
)

// beforeKeywords cuts a sentence where it turns into a list of keywords: a long
// run of them, or a crowd with little grammar and less matter.
func beforeKeywords(sentence []token) []token {
	const longRun, crowd = 6, 7
	var run, keywords, grammar, matter float64
	start := 0
	for i, each := range sentence {
		switch {
		case each.cues.has(rewarded):
			weight := 1.0
			if each.text[0] >= utf8.RuneSelf {
				weight = 0.5 // Russian and Chinese put few small words between the others
			}
			if keywords, run = keywords+weight, run+weight; run >= longRun {
				return beforeKeywords(sentence[:start])
			}
		case each.isMatter():
			matter, run, start = matter+1, 0, i+1
		default:
			grammar, run, start = grammar+1, 0, i+1
		}
	}
	if keywords >= crowd && keywords > matter && keywords > 2*grammar {
		return nil
	}
	return sentence
}

// census counts what a sentence is made of.
type census struct {
	cues                                  cue
	plain, grammar, matter, names, values int
}

func count(sentence []token) (c census) {
	for _, each := range sentence {
		c.cues |= each.cues
		if each.isMatter() {
			c.matter++
		} else if each.cues.has(glue) {
			c.grammar++
		}
		switch each.kind {
		case word:
			c.plain++
		case symbol, call, file, errorName:
			c.names++
		case number, literal:
			c.values++
		}
	}
	return c
}

// telling cues make a sentence part of the task.
const telling = action | expected | observed | outcome | purposes

// isDense knows a statement in words that the lexicon lacks: it has a value, and little of the grammar of small talk.
func (c census) isDense() bool {
	return c.values > 0 && c.plain >= 6 && 4*c.grammar < c.plain && 2*c.matter > c.plain
}

// isCommand knows an English verb that the lexicon lacks by its place, as in "Trim the query".
func isCommand(sentence []token) bool {
	return len(sentence) > 2 && sentence[0].kind == word && sentence[0].cues == 0 && listed(" the every ", sentence[1].text)
}

// isIdle knows a bare list of names and numbers, small talk, and rambling.
func (c census) isIdle() bool {
	if c.names > 0 {
		return c.plain < 2 && c.cues == 0
	}
	return !c.cues.has(telling|limit|check|shape|example) && (c.grammar > 1 || c.plain < 2) || c.plain > 12 && 4*c.matter < c.plain
}

// credit takes a sentence's cues, values and subject, if it is about something.
func (e *evidence) credit(sentence []token) {
	if len(sentence) == 0 {
		return
	}
	c := count(sentence)
	if isCommand(sentence) {
		sentence[0].cues, c.cues = action, c.cues|action
	}
	switch {
	case c.cues.has(vague):
		c.cues &^= definite // "remove stuff" does not say its own result
	case sentence[0].cues.has(action) && c.cues.has(condition) && c.matter > 2:
		c.cues |= expected // a request with a condition is a rule of behaviour
	}
	unlisted := !e.requested && c.isDense()
	// Later sentences add to the subject only by telling of behaviour, so padding adds none.
	ofBehaviour := c.cues.has(expected|observed) && c.cues.has(condition|outcome|action)
	givesSubject := (!e.requested && (c.cues.has(telling) || unlisted || sentence[0].cues.has(asks)) || ofBehaviour) && !c.cues.has(vague)
	// In passing, "remove" and "list" are just words. They count where a sentence opens by asking.
	if !slices.ContainsFunc(sentence[:min(len(sentence), 3)], func(t token) bool { return t.cues.has(action | outcome | purposes) }) &&
		e.requested && !c.cues.has(expected) {
		c.cues &^= action | definite | shape
	}
	e.requested = e.requested || c.cues.has(telling)
	switch {
	case c.isIdle() && !unlisted && !sentence[0].cues.has(asks),
		c.isDense() && !unlisted && c.names == 0 && !c.cues.has(rewarded): // filler with a number in it
		return
	case c.matter == 0:
		c.cues &= check | shape | edge // "Tests must pass."
	case c.names+c.values == 0 && !c.cues.has(telling):
		c.cues &^= condition
	}
	e.cues |= c.cues
	e.bounded = e.bounded || c.values > 0
	for _, each := range sentence {
		switch {
		case each.kind == number, each.kind == literal:
			e.values.add(each.text)
		case each.kind != word:
		case each.cues != 0:
			e.known++
		default:
			e.unknown++
		}
		if givesSubject && each.kind == word && each.isMatter() {
			e.subject.add(each.text)
		}
	}
}
