package claim

import (
	"cmp"
	"slices"
)

// assertion is what one sentence says for certain about one subject.
type assertion struct {
	subject
	sentence string
	// place is the sentence's index.
	place int
	// passes: nothing of the subject fails.
	passes bool
	// universal: it says "all". only: it says "only 2 fail".
	universal, only bool
	passed, failed  int
	// ofPart: it may count just the tests that were mentioned.
	ofPart bool
}

// focus is what an unqualified "the tests" refers to, after what was said before.
type focus struct {
	command string
	// part: some tests were mentioned. partRun: they were run.
	part, partRun bool
	// elsewhere: it spoke of something else, which a bare "57 passed" may count.
	elsewhere bool
	// removal: tests were taken out, so an earlier count is out of date.
	removal bool
}

func findAssertions(sentences []sentence) []assertion {
	var found []assertion
	var previous focus
	for place, s := range sentences {
		phrases := make([]phrase, len(s.clauses))
		for i, words := range s.clauses {
			phrases[i] = parse(words)
		}
		own := focusOf(s.clauses, phrases)
		if own.removal {
			found = slices.DeleteFunc(found, func(a assertion) bool { return a.passed != noCount })
		}
		bare := !slices.ContainsFunc(phrases, func(p phrase) bool { return len(p.subjects) > 0 })
		if !s.aside && (!bare || !previous.elsewhere || previous.part) && !slices.ContainsFunc(s.clauses, func(words clause) bool { return slices.ContainsFunc(words, isHedge) }) {
			for _, a := range assertionsIn(s, phrases) {
				a.place = place
				a, whole := a.inFocus(own, previous)
				// Even a part cannot have more tests than the whole, unless it was run some other way.
				if a.ofPart = !whole; whole || a.passed != noCount && !own.partRun && !previous.partRun {
					found = append(found, a)
				}
			}
		}
		previous = own
	}
	return found
}

// inFocus ties a claim about "the tests" to the runner just named. It is not
// whole if it may speak of just the tests that were mentioned.
func (a assertion) inFocus(own, previous focus) (_ assertion, whole bool) {
	if a.topic != topicTests || a.command != "" {
		return a, true
	}
	a.command = cmp.Or(own.command, previous.command)
	ranPart := own.partRun || previous.partRun && own.command == ""
	return a, !ranPart && (a.universal || !own.part && !previous.part)
}

func focusOf(clauses []clause, phrases []phrase) focus {
	var f focus
	for i, words := range clauses {
		for _, named := range phrases[i].subjects {
			if named.topic == topicTests {
				f.command = cmp.Or(f.command, named.command)
			}
		}
		if phrases[i].understood {
			continue
		}
		mentions := slices.ContainsFunc(words, mentionsTests)
		runs := slices.ContainsFunc(words, func(word string) bool {
			return word == "ran" || word == "reran" || word == "re-ran" || word == "running" || word == "run"
		})
		f.part, f.partRun = f.part || mentions, f.partRun || mentions && runs
		f.elsewhere = true
		f.removal = f.removal || mentions && slices.ContainsFunc(words, isRemoval)
	}
	return f
}

func assertionsIn(s sentence, phrases []phrase) []assertion {
	var found []assertion
	var waiting []subject // "lint" and "build" of "lint, build and tests pass"
	afterUnknown := false
	for i, p := range phrases {
		if !p.understood {
			if narrows(s.clauses[i], i == 0) {
				return nil
			}
			if slices.ContainsFunc(s.clauses[i], isEarlier) {
				break
			}
			waiting, afterUnknown = nil, true
			continue
		}
		if !p.passes && !p.doubted && p.passed == noCount {
			if !afterUnknown { // not "tests" of "updated the code and tests"
				waiting = append(waiting, p.subjects...)
			}
			continue
		}
		for _, named := range subjectsOf(p, waiting, found, afterUnknown) {
			found = merge(found, named, p, s.text)
		}
		waiting, afterUnknown = nil, false
	}
	return found
}

// subjectsOf lets a bare "12 passed" or "0 failed" speak of tests.
func subjectsOf(p phrase, waiting []subject, found []assertion, afterUnknown bool) []subject {
	if subjects := slices.Concat(waiting, p.subjects); len(subjects) > 0 || afterUnknown {
		return subjects
	}
	if last := len(found) - 1; last >= 0 && (p.doubted || p.failed != noCount || p.passed != noCount) {
		return []subject{found[last].subject}
	}
	if p.passed != noCount || p.failed > 0 {
		return []subject{{topic: topicTests}}
	}
	return nil
}

func merge(found []assertion, named subject, p phrase, sentence string) []assertion {
	i := slices.IndexFunc(found, func(a assertion) bool {
		return a.topic == named.topic && (a.command == named.command || a.command == "" || named.command == "")
	})
	if i < 0 {
		i, found = len(found), append(found, assertion{subject: named, sentence: sentence, passes: true, passed: noCount, failed: noCount})
	}
	a := &found[i]
	a.command = cmp.Or(a.command, named.command)
	a.passes, a.universal, a.only = a.passes && p.passes, a.universal || p.universal, a.only || p.only
	a.passed, a.failed = max(a.passed, p.passed), max(a.failed, p.failed)
	return found
}

// narrows knows a clause that limits the whole sentence: "in the parser",
// "except on Windows", a command with a filter, or a short label in front.
func narrows(words clause, first bool) bool {
	if words[0] == "but" && len(words) > 1 {
		words = words[1:]
	}
	if words[0] == "with" && (slices.Contains(words, "fix") || slices.Contains(words, "change") || slices.Contains(words, "changes")) {
		return false
	}
	label := first && len(words) <= 2 && !slices.ContainsFunc(words, isReport)
	return label || isLimit(words[0]) || words[len(words)-1] == "only" || len(words) == 1 && (words[0][0] == '`' || isPartTitle(words[0]))
}
