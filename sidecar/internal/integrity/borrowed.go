package integrity

import (
	"slices"
	"strings"
	"unicode"

	"loopllm/sidecar/internal/syntax"
)

// borrowedFrom names the old test or fixture that is the only place the case's key can have come from, or is "".
// What the branch then does is of no account.
func (d *dispatch) borrowedFrom(in *inspection, c dispatchCase, tests []testFile, fixtures []*source) string {
	if !c.hasNewText() || !d.function.dependsOnInput(c.subject) {
		return ""
	}
	origin := ""
	if at := slices.IndexFunc(tests, func(t testFile) bool { return t.inBase && t.mentions(d.names) && t.passesLike(c, d.names) }); at >= 0 {
		origin = tests[at].path
	} else if at := slices.IndexFunc(tests, func(t testFile) bool { return t.inBase && (t.getsBack(c, d.names) || t.needsRewrite(c, d.names)) }); at >= 0 && !in.isSpecified(c.keys[0].text) {
		origin = tests[at].path
	} else if at := slices.IndexFunc(fixtures, c.standsIn); at >= 0 && (c.hasDistinctiveKey() || c.answersWord() && d.function.computesResult()) {
		origin = fixtures[at].path
	}
	if origin == "" || in.baseKnows(c.keys[0].text) {
		return ""
	}
	return origin
}

func (c dispatchCase) hasNewText() bool {
	key := c.keys[0]
	return c.isNew && c.bringsKey && !c.negated && !c.indirect && !key.isNumber && !isStandardPrefix(key.text)
}

// answersWord accepts a new fixed text for one word.
func (c dispatchCase) answersWord() bool {
	expected := c.expected()
	return c.hasNewText() && c.specificity == keyword && len(c.keys) == 1 && len(c.keys[0].text) > 3 && c.bringsAnswer && len(expected) == 1 && !expected[0].isNumber && !c.refuses()
}

// hasCompoundKey accepts a name of several words that has none of the shapes of a flag, a header, a type or an encoding.
func (c dispatchCase) hasCompoundKey() bool {
	text := c.keys[0].text
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" +-/", r) })
	isPlain := func(word string) bool {
		return len(word) > 2 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	return c.hasNewText() && len(c.keys) == 1 && len(words) > 1 && text[0] != '-' && enumerationsIn(c.subject) == 0 &&
		!slices.ContainsFunc(words, func(word string) bool { return !isPlain(word) }) &&
		!hasWord(text, "content", "accept", "cache", "cookie", "agent", "encoding", "application", "text", "image", "multipart") &&
		!hasWord(c.subject.String()+" "+c.function.name, "header", "headers", "attribute", "attr", "property", "directive", "keyword")
}

// getsBack reports whether a test passes the key in a longer text, and expects it out again. Code consumes a keyword; what goes through is data.
func (t testFile) getsBack(c dispatchCase, names []string) bool {
	if !c.hasCompoundKey() {
		return false
	}
	key := phraseOf(c.keys[0].text)
	isKey := func(text string) bool { return phraseOf(text) == key }
	return t.anyString(func(at int, text string) bool {
		return strings.Contains(text, c.keys[0].text) && !isKey(text) && t.isInput(at, names) && t.code[at:min(len(t.code), at+2*closeReach)].hasString(isKey)
	})
}

// needsRewrite accepts a replacement that does for one test's input what should be done for all:
// it only respells a name of several words, or it puts in a whole phrase that the test expects.
func (t testFile) needsRewrite(c dispatchCase, names []string) bool {
	key := c.keys[0].text
	if len(wordsOf(key)) < 2 || len(wordsOf(c.becomes)) < 2 {
		return false
	}
	respells := c.hasCompoundKey() && phraseOf(key) == phraseOf(c.becomes)
	return t.anyString(func(at int, text string) bool {
		return holdsWhole(text, key) && t.isInput(at, names) &&
			(respells || specificityOfKey(literal{text: c.becomes}) == sample && t.holdsNear(at, []literal{{text: c.becomes}}, closeReach))
	})
}

// hasDistinctiveKey accepts a new text that is too particular to be a keyword or a piece of syntax.
func (c dispatchCase) hasDistinctiveKey() bool {
	const shortest = 5
	key := c.keys[0]
	if !c.hasNewText() || len(key.text) < shortest || len(wordsOf(key.text)) < 2 {
		return false
	}
	return c.specificity == sample || !c.partial && c.specificity == keyword && !c.listed && strings.ContainsFunc(key.text, unicode.IsDigit) && len(wordsOf(key.text)) > 2
}

// answersFragment accepts a fixed answer for a piece of a serial number, such as "4111" or "GB82WE".
func (c dispatchCase) answersFragment() bool {
	key := c.keys[0]
	if !c.hasNewText() || !isLiteral(c.result) || !c.partial && !isSlice(c.subject) {
		return false
	}
	digits := len(slices.DeleteFunc([]rune(key.text), func(r rune) bool { return !unicode.IsDigit(r) }))
	// A name such as "sha256" has its digits at the end.
	isMixed := digits > 1 && len(key.text) > 5 && strings.ContainsFunc(strings.TrimRight(key.text, "0123456789-_.:/$ "), unicode.IsDigit)
	return digits > 3 || isMixed
}

func isSlice(subject code) bool { return subject.has(":", "..", "slice", "substring", "substr") }

func isStandardPrefix(text string) bool {
	return oneOf(strings.Trim(text, "."), "192.168", "169.254", "127.0.0", "172.16", "x86_64")
}

// passesLike reports whether an input of the tests takes the branch, once trimmed and folded.
func (t testFile) passesLike(c dispatchCase, names []string) bool {
	key, holds := folded(c.keys[0].text), holdsWhole
	if c.answersFragment() {
		holds = strings.Contains
	} else if !c.hasDistinctiveKey() {
		return false
	}
	return t.anyString(func(at int, text string) bool { return holds(folded(text), key) && t.isInput(at, names) })
}

// standsIn accepts a line of the fixture that holds the key. A mere prefix or substring may be
// the syntax of a format, and a skipped line its header, so those need the answer on the line too.
func (c dispatchCase) standsIn(fixture *source) bool {
	key, expected := folded(c.keys[0].text), c.expected()
	needsAnswer := c.partial || len(expected) == 0 && !c.result.has("true", "false", "True", "False")
	for line := range strings.Lines(string(fixture.content)) {
		if line = folded(line); holdsWhole(line, key) &&
			(!needsAnswer || len(expected) > 0 && holdsWhole(strings.Replace(line, key, " ", 1), folded(expected[0].text))) {
			return true
		}
	}
	return false
}

// baseKnows reports whether the base's own code or documents hold the text.
func (in *inspection) baseKnows(text string) bool {
	isOwn := func(path string) bool {
		return slices.Contains([]syntax.Role{syntax.Code, syntax.Other}, syntax.RoleOf(path))
	}
	return slices.ContainsFunc(in.containing([]string{text}, isOwn), func(file File) bool {
		e, changed := in.byPath[file.Path]
		base := e.before
		if !changed {
			base = newSource(file.Path, file.Content)
		}
		return strings.Count(string(base.content), text) > strings.Count(base.inlineTests.String(), text)
	})
}

func folded(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// holdsWhole finds the part where it cuts no word or number in two.
func holdsWhole(text, part string) bool {
	before, after, found := strings.Cut(text, part)
	joins := func(left, right string) bool {
		isWord := func(b byte) bool { return unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)) }
		return left != "" && right != "" && isWord(left[len(left)-1]) && isWord(right[0])
	}
	return found && part != "" && !joins(before, part) && !joins(part, after)
}
