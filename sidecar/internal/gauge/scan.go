package gauge

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanner cuts a prompt into lines, sentences and tokens in one pass.
type scanner struct {
	evidence
	known    lexicon
	sentence []token
	// lower holds the last word and this one, joined as the lexicon writes a phrase.
	lower []byte
	// quoted is set on a line of code or output, whose words are not the writer's.
	fenced, quoted bool
	// prose is the line's longest run of plain words so far, and run the current one.
	prose, run int
}

func read(text string) *evidence {
	s := &scanner{known: knownWords()}
	for text != "" {
		var visible string
		// A comment is what is left of an issue template.
		visible, text, _ = strings.Cut(text, "<!--")
		if _, after, closed := strings.Cut(text, "-->"); closed {
			text = after
		} else {
			visible, text = visible+text, ""
		}
		for line := range strings.Lines(visible) {
			s.line(line)
		}
	}
	s.flush()
	return &s.evidence
}

func (s *scanner) flush() {
	if len(s.sentence) > 0 {
		s.weigh(s.sentence)
		s.sentence = s.sentence[:0]
	}
}

func (s *scanner) line(raw string) {
	line := strings.TrimSpace(raw)
	if (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")) && !strings.Contains(strings.TrimLeft(line, "`"), "```") {
		s.fenced = !s.fenced
		return
	}
	frame, typed := isFrame(line), strings.HasPrefix(line, ">>> ") || strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "In [")
	punctuated := strings.ContainsAny(line, "=({[")
	s.quoted = s.fenced || frame || typed || punctuated && (raw[0] == '\t' || strings.HasPrefix(raw, "    "))
	s.prose, s.run = 0, 0
	s.chunks(withoutBullet(line))
	s.endSentence()

	const sentenceWords = 3
	switch {
	case frame:
		s.trace = true
	case typed, punctuated && s.prose < sentenceWords:
		s.code.add(line)
		s.session = s.session || typed
	}
}

// isFrame knows a line of a stack trace.
func isFrame(line string) bool {
	return strings.HasPrefix(line, `File "`) || strings.HasPrefix(line, "Traceback (") || strings.HasPrefix(line, "goroutine ") ||
		strings.Contains(line, " +0x") || strings.HasPrefix(line, "at ") && strings.Contains(line, ":") && strings.Count(line, " ") <= 4
}

func withoutBullet(line string) string {
	rest := strings.TrimLeft(line, "0123456789")
	if len(rest) < len(line) && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		return rest[2:]
	}
	return line
}

func (s *scanner) chunks(line string) {
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		switch {
		case unspaced(r):
			size = s.unspacedWord(line)
		case isBreak(r):
			s.mark(r, line)
		default:
			if size = strings.IndexFunc(line, func(r rune) bool { return isBreak(r) || unspaced(r) }); size < 0 {
				size = len(line)
			}
			s.chunk(line[:size])
		}
		line = line[size:]
	}
}

// isBreak is a space, or punctuation that needs none beside it.
func isBreak(r rune) bool {
	return r <= ' ' || r >= utf8.RuneSelf && r != '’' && (unicode.IsSpace(r) || unicode.IsPunct(r))
}

func (s *scanner) mark(r rune, rest string) {
	switch r {
	case '。', '；', '！', '？':
		s.endSentence()
	case '「', '『', '“', '«', '„':
		s.add(token{text: rest[:min(len(rest), 12)], kind: literal})
	}
}

func (s *scanner) chunk(chunk string) {
	found := classify(chunk)
	if found.text != "" {
		s.words++
		if found.kind == word || found.kind == literal {
			s.lookUp(&found)
		} else if found.kind == symbol && !strings.Contains(chunk, "(") && s.known.words[found.text].has(rewarded) && !isIdentifier(found.text) {
			found.kind = word // backticks do not make a name of a keyword
			s.lookUp(&found)
		}
		s.add(found)
	}
	if last := chunk[len(chunk)-1]; strings.IndexByte(".;!?", last) >= 0 && !found.cues.has(example) {
		if s.endSentence(); slices.ContainsFunc(s.sentence, func(t token) bool { return t.cues.has(glue) }) {
			s.flush() // with grammar and a full stop, it is no heading
		}
	}
}

// lookUp sets a word's cues. The two words of a phrase become one token.
func (s *scanner) lookUp(found *token) {
	const longestWord = 40
	if s.quoted || len(found.text) > longestWord {
		return
	}
	s.lower = s.lower[:0]
	last := len(s.sentence) - 1
	if last >= 0 && s.sentence[last].kind == word && len(s.sentence[last].text) <= longestWord {
		s.lower = append(appendLower(s.lower, s.sentence[last].text), '_')
	}
	start := len(s.lower)
	s.lower = appendLower(s.lower, found.text)
	if phrase := s.known.words[string(s.lower)]; start > 0 && phrase != 0 {
		found.cues, s.sentence = phrase, s.sentence[:last]
		return
	}
	if found.cues = s.known.word(s.lower[start:]); found.cues.has(rewarded) {
		found.kind = word
	}
}

// unspacedWord takes a listed word, or else up to two characters for one, and returns its length.
func (s *scanner) unspacedWord(text string) int {
	cues, size := s.known.leading(text)
	if size == 0 {
		first, n := utf8.DecodeRuneInString(text)
		second, m := utf8.DecodeRuneInString(text[n:])
		if size = n; unicode.Is(unicode.Hiragana, first) {
			cues = glue
		} else if _, listed := s.known.leading(text[n:]); listed == 0 && unspaced(second) && !unicode.Is(unicode.Hiragana, second) {
			size += m
		}
	}
	if cues != glue {
		s.words++
	}
	if s.quoted {
		cues = 0
	}
	s.add(token{text: text[:size], cues: cues})
	return size
}

const maxSentence = 64

func (s *scanner) add(found token) {
	if s.run++; found.kind != word {
		s.run = 0
	}
	s.prose = max(s.prose, s.run)
	if s.quoted {
		s.note(found)
		if len(s.sentence) > 0 && found.isMatter() { // it is what a heading announced
			s.sentence = append(s.sentence, token{text: found.text, kind: literal})
			s.endSentence()
		}
		return
	}
	if s.sentence = append(s.sentence, found); len(s.sentence) >= maxSentence {
		s.flush()
	}
}

// endSentence keeps a heading such as "Expected:" open, since it belongs to the line below.
func (s *scanner) endSentence() {
	if slices.ContainsFunc(s.sentence, func(t token) bool { return t.isMatter() || t.cues.has(action|vague) }) {
		s.flush()
	}
}
