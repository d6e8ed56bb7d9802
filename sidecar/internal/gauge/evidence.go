package gauge

import (
	"slices"
	"strings"
)

// few is a set that stops growing, so that more of the same buys nothing.
type few []string

const fewLimit = 8

func (f *few) add(item string) {
	if len(*f) < fewLimit && !slices.ContainsFunc(*f, func(known string) bool { return strings.EqualFold(known, item) }) {
		*f = append(*f, item)
	}
}

// evidence is what a prompt offers to someone who must do the task.
type evidence struct {
	words                  int
	files, symbols, values few
	// claimed files are spoken of as existing, created ones as new or as examples, and missing ones were not found.
	claimed, created, missing few
	// subject is the plain words that say what is asked for.
	subject few
	// code is lines of code or output. A session is one that was typed at a prompt.
	code                             few
	session, trace, namedError, call bool
	// bounded means that a sentence gives a value.
	bounded bool
	// requested is set by the first sentence that asks or reports.
	requested bool
	// known and unknown count the plain words that the lexicon has and lacks.
	known, unknown int
	// cues come only from sentences that are about something.
	cues           cue
	vague, hedges  few
	links, images  bool
	stuffed        bool
	actions, broad few
	joins          int
	// opening is the cues of the first word, and purpose of the first that tells a task type.
	opening, purpose, topics cue
	sentences                int
}

// note records a token that means the same in any sentence and any language.
func (e *evidence) note(t token) {
	switch t.kind {
	case symbol, call:
		e.symbols.add(t.text)
		e.call = e.call || t.kind == call
	case file:
		e.files.add(t.text)
	case errorName:
		e.namedError = true
	case link:
		e.links = true
	case image:
		e.images = true
	}
}

func (e *evidence) weigh(sentence []token) {
	if e.sentences++; e.sentences == 1 {
		e.opening = sentence[0].cues
	}
	for _, each := range sentence {
		e.note(each)
		if each.cues.has(vague) {
			e.vague.add(each.text)
		} else if each.cues.has(hedge) {
			e.hedges.add(each.text)
		}
	}
	e.notePaths(sentence)
	meant := beforeKeywords(sentence)
	e.stuffed = e.stuffed || len(meant) < len(sentence)
	e.credit(meant)
	e.noteTask(meant)
}

// notePaths tells the files that a sentence asks for from those that it takes to exist.
func (e *evidence) notePaths(sentence []token) {
	var all, adjacent cue // adjacent is the cues since the last matter
	last := -1
	for i, each := range sentence {
		if all |= each.cues; each.kind == file {
			last = i
		}
	}
	for i, each := range sentence[:last+1] {
		switch {
		case each.kind != file:
		case all.has(creates), adjacent.has(adds | example), all.has(moves) && i == last && !adjacent.has(moves):
			e.created.add(each.text)
		default:
			e.claimed.add(each.text)
		}
		if adjacent |= each.cues; each.isMatter() {
			adjacent = 0
		}
	}
}

// mustExist leaves out patterns, which name no one file.
func (e *evidence) mustExist() []string {
	return slices.DeleteFunc(slices.Clone(e.claimed), func(name string) bool {
		return slices.Contains(e.created, name) || strings.ContainsAny(name, "*?{}<>$~@") || strings.Contains(name, "...")
	})
}

func (e *evidence) foundFiles() int { return max(0, len(e.files)-len(e.missing)) }

// anchor is a name by which to speak of the task, or "".
func (e *evidence) anchor() string {
	for _, name := range slices.Concat(e.symbols, e.files) {
		if len(name) <= 60 && !slices.Contains(e.missing, name) {
			return "`" + name + "`"
		}
	}
	return ""
}

// foreign means prose in a language that the lexicon lacks.
func (e *evidence) foreign() bool {
	return e.unknown >= 5 && e.unknown > 3*e.known && !e.cues.has(action)
}

func (e *evidence) reportsFault() bool { return e.cues.has(observed) || e.namedError || e.trace }
