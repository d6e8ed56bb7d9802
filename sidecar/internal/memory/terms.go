package memory

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	porter "github.com/blevesearch/go-porterstemmer"
	"golang.org/x/text/unicode/norm"
)

// A term is a word's stem, or one of these marks and a name.
const (
	// headlineMark is for a word near the start of a goal.
	headlineMark = "^"
	fileMark     = "/"
	typeMark     = ":"
)

const (
	// pathDepth is how many of a path's last parts are compared.
	pathDepth    = 5
	maxWordBytes = 64
)

// termSet is distinct terms in the order that they came, up to a limit.
type termSet struct {
	list  []string
	has   map[string]bool
	limit int
}

func newTermSet(limit int) *termSet { return &termSet{has: map[string]bool{}, limit: limit} }

func (s *termSet) add(term string) {
	if !s.has[term] && !s.full() {
		s.has[term], s.list = true, append(s.list, term)
	}
}

func (s *termSet) full() bool { return len(s.list) >= s.limit }

// addText adds the words that skip lets through, and the paths among them.
func (s *termSet) addText(text string, skip func(word string) bool) *termSet {
	for field := range strings.FieldsSeq(text) {
		if s.full() {
			break
		}
		if file := pathIn(field); file != "" {
			s.addPath(file)
			// Folders and endings such as src and go say little as words.
			if ending := path.Ext(file); ending != "" {
				field = strings.TrimSuffix(path.Base(file), ending)
			}
		}
		for word := range words(field) {
			if !skip(word) {
				s.add(porter.StemString(word))
			}
		}
	}
	return s
}

// addPath adds each tail of a path, so that an absolute path and a bare name
// both find a file, and a longer match counts for more.
func (s *termSet) addPath(file string) {
	parts := strings.FieldsFunc(path.Clean(strings.ReplaceAll(fold(file), `\`, "/")), func(r rune) bool { return r == '/' })
	for depth := min(len(parts), pathDepth); depth > 0; depth-- {
		if tail := strings.Join(parts[len(parts)-depth:], "/"); tail != "." {
			s.add(fileMark + strings.Map(inTerm, tail))
		}
	}
}

func inTerm(r rune) rune {
	if unicode.IsSpace(r) || unicode.IsControl(r) {
		return '_'
	}
	return unicode.ToLower(r)
}

func typeTerm(taskType string) string { return typeMark + url.QueryEscape(taskType) }

// pathIn returns the path that a piece of text spells, as in "(`src/a.go:12`),", or "".
func pathIn(field string) string {
	const longest = 300
	if len(field) > longest || !strings.ContainsAny(field, `./\`) || strings.Contains(field, "://") {
		return ""
	}
	for part := range strings.FieldsFuncSeq(field, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune(`./\_-+@`, r) }) {
		part = strings.TrimRight(part, ".")
		ending := path.Ext(part)
		hasEnding := len(part) > len("e.g") && len(ending) > 1 && len(ending) <= len(".swift") && unicode.IsLetter(rune(ending[1]))
		if hasEnding || strings.ContainsAny(strings.Trim(part, `/\`), `/\`) {
			return part
		}
	}
	return ""
}

// words lists a text's words in lower case and without accents. A name such as
// parseHeader comes whole and in parts. Scripts without spaces come in pairs of letters.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(fold(text), func(r rune) bool { return !isWordRune(r) }) {
			for _, word := range split(run) {
				if len(word) <= maxWordBytes && !yield(strings.ToLower(word)) {
					return
				}
			}
		}
	}
}

func split(run string) (parts []string) {
	letters, start := []rune(run), 0
	for i := 1; i <= len(letters); i++ {
		switch before := letters[i-1]; {
		case isUnspaced(before) && i < len(letters) && isUnspaced(letters[i]):
			parts, start = append(parts, string(letters[i-1:i+1])), i
		case isUnspaced(before) && i > 1 && isUnspaced(letters[i-2]):
			start = i
		case i == len(letters) || isUnspaced(before) || isUnspaced(letters[i]) || startsPart(letters, i):
			parts, start = append(parts, string(letters[start:i])), i
		}
	}
	if len(parts) > 1 && !strings.ContainsFunc(run, isUnspaced) {
		parts = append(parts, run)
	}
	return parts
}

// startsPart finds the humps of parseHeader and HTTPServer, and none in URLs.
func startsPart(letters []rune, i int) bool {
	endsAcronym := unicode.IsUpper(letters[i-1]) && i+2 < len(letters) && unicode.IsLower(letters[i+1])
	return unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || endsAcronym)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// isUnspaced takes in Korean, which joins its particles to the word before.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
}

// fold drops the accents of Latin, Greek and Cyrillic letters.
func fold(text string) string {
	const firstAccent, lastAccent = '\u0300', '\u036f'
	// Unicode does not take these letters apart.
	stroked, plain := []rune("łŁøØđĐı"), "lLoOdDi"
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if firstAccent <= r && r <= lastAccent {
			return -1
		} else if at := slices.Index(stroked, r); at >= 0 {
			return rune(plain[at])
		}
		return r
	}, norm.NFKD.String(strings.ReplaceAll(text, "ß", "ss"))))
}
