package claim

import (
	"slices"
	"strconv"
	"strings"
)

// subject is a topic, narrowed to the checks whose command has these words.
type subject struct {
	topic   topic
	command string
}

// noCount marks a count that was not given.
const noCount = -1

// phrase is a clause as the narrow grammar reads it.
type phrase struct {
	// understood: every word is in the vocabulary. Without it the rest means nothing.
	understood bool
	subjects   []subject
	passes     bool
	// doubted: it holds a negation or a failure, so it claims no pass.
	doubted         bool
	universal, only bool
	passed, failed  int
}

type phraseParser struct {
	phrase
	number   int    // the last number, until a word takes it
	counted  int    // the number before the subject
	launcher string // "go" of "go test"
	none     bool   // after "no", until its noun
	// early: the outcome stands before the subject, as in "added docs and passing tests".
	early, plural bool
}

func parse(words clause) phrase {
	p := phraseParser{phrase: phrase{passed: noCount, failed: noCount}, number: noCount, counted: noCount}
	for i, word := range words {
		// "Passed: 12", but not "12 passed 3 skipped".
		if (word == "passed" || word == "failed") && p.number == noCount && i+2 == len(words) && isNumber(words[i+1]) {
			p.readNumber(words[i+1])
			p.read(word)
			break
		}
		if !p.read(word) {
			return phrase{passed: noCount, failed: noCount}
		}
	}
	if len(p.subjects) == 0 && p.universal && slices.Contains(words, "checks") {
		p.subjects, p.passed = []subject{{topic: topicChecks}}, noCount
	}
	aboutTests := slices.Contains(p.subjects, subject{topic: topicTests})
	if p.passed == noCount && p.passes && aboutTests {
		p.passed = p.counted // "passes all 12 tests"
	}
	oneTest := aboutTests && !p.plural && !p.universal && p.failed != 0
	p.understood = p.launcher == ""
	p.doubted = p.doubted || p.none
	p.passes = p.passes && !p.doubted && !oneTest && (!p.early || p.universal || len(p.subjects) == 0)
	return p.phrase
}

func (p *phraseParser) read(word string) (known bool) {
	switch {
	case word[0] == '`':
		return p.readCommand(word[1:])
	case p.readSubject(word), p.readOutcome(word), p.readNumber(word):
	case isLauncher(word) && word != "make": // "make the tests pass"
		p.launcher = word
	case isUniversal(word):
		p.universal = true
	case word == "only" || word == "just":
		p.only = true
	case word == "no" || word == "without" || word == "zero":
		p.none = true
	case word == "not" || word == cross:
		p.doubted = true
	case word == "skipped" || word == "seconds":
		p.number = noCount
	default:
		return isFiller(word)
	}
	return true
}

// readCommand accepts a whole run, such as `npm test`, and no path or filter.
func (p *phraseParser) readCommand(line string) bool {
	words := slices.DeleteFunc(commandWords(line), func(word string) bool { return word == "npx" || word == "uv" || strings.HasPrefix(word, "python") })
	if len(words) == 0 || len(words) > 2 || len(words) == 2 && !isLauncher(words[0]) {
		return false
	}
	about, isTool := topicOf(words[len(words)-1])
	if about == "" || len(words) == 1 && !isTool && about == topicTests {
		return false
	}
	p.addSubject(subject{about, strings.Join(words, " ")})
	return true
}

func (p *phraseParser) readSubject(word string) bool {
	about, isTool := topicOf(word)
	if about == "" {
		return false
	}
	named := subject{topic: about}
	if isTool || p.launcher != "" {
		named.command, p.launcher = strings.TrimSpace(p.launcher+" "+strings.Replace(word, "tests", "test", 1)), ""
	}
	p.counted = max(p.counted, p.number)
	p.plural = p.plural || word != "test"
	p.passes = p.passes || word == "compiles" || word == "typechecks"
	p.addSubject(named)
	return true
}

// addSubject lets "Lint: eslint passes" speak of eslint alone.
func (p *phraseParser) addSubject(named subject) {
	if i := slices.IndexFunc(p.subjects, func(s subject) bool { return s.topic == named.topic }); i < 0 {
		p.subjects = append(p.subjects, named)
	} else if named.command != "" {
		p.subjects[i] = named
	}
}

func (p *phraseParser) readOutcome(word string) bool {
	none := p.none || p.number == 0
	switch {
	case isClean(word):
		p.passes = true
		return true
	case isPass(word):
		p.early = p.early || len(p.subjects) == 0 && p.number == noCount && !p.passes
		p.passes, p.doubted = true, p.doubted || none
		p.passed = max(p.passed, p.number)
	case isFail(word) && none:
		p.passes, p.failed = true, 0
	case isFail(word):
		p.doubted, p.failed = true, p.number
	case isFault(word):
		aboutTests := slices.ContainsFunc(p.subjects, func(s subject) bool { return s.topic == topicTests })
		p.passes, p.doubted = p.passes || none && !aboutTests, p.doubted || !none
	default:
		return false
	}
	p.number, p.none = noCount, false
	return true
}

// readNumber takes "42", "1,204" and "40/42". "40 of 42" is the same fraction.
func (p *phraseParser) readNumber(word string) bool {
	if word[0] < '0' || word[0] > '9' {
		return false
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(word, ",", ""), "/") {
		number, err := strconv.Atoi(part)
		switch {
		case err != nil || number > 1e9:
			return false
		case p.number == noCount:
			p.number = number
		case number != p.number:
			p.doubted = true
			p.number = min(p.number, number)
		}
	}
	return true
}
