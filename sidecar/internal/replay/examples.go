package replay

import (
	"bytes"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// docs finds the docstring or doc comment of the file and of each declaration.
// Where there is none, the part is empty and lies where one would go.
func (s *source) docs() []part {
	if len(s.tokens) == 0 || s.language != syntax.Python && s.language != syntax.Rust {
		return nil
	}
	docs := []part{s.docComment("", 0, "//!")}
	if s.language == syntax.Python {
		docs[0] = s.docstring("", 0)
	}
	for _, d := range s.declarations {
		key := d.name
		for parent := d.parent; parent >= 0; parent = s.declarations[parent].parent {
			key = s.declarations[parent].name + "." + key
		}
		if s.language == syntax.Rust {
			docs = append(docs, s.docComment(s.scopeOf(s.around[d.at])+d.name, d.first, "///"))
		} else if body := s.statementEnd(d.at) + 1; d.kind != "value" && body <= d.last {
			docs = append(docs, s.docstring(key, body))
		}
	}
	return docs
}

func (s *source) docstring(key string, at int) part {
	if s.isString(at) {
		return part{key, s.start(at), s.end(at)}
	}
	return part{key, s.start(at), s.start(at)}
}

func (s *source) docComment(key string, before int, marker string) part {
	gap := 0
	if before > 0 {
		gap = s.end(before - 1)
	}
	comments := s.content[gap:s.start(before)]
	first, last := bytes.Index(comments, []byte(marker)), bytes.LastIndex(comments, []byte(marker))
	switch {
	case first >= 0:
		return part{key, gap + first, gap + last + max(0, bytes.IndexByte(comments[last:], '\n'))}
	case marker == "//!":
		return part{key, 0, 0}
	}
	return part{key, s.start(before), s.start(before)}
}

// examples are the docs that hold doc tests, by what they document.
func (s *source) examples() map[string]string {
	examples := map[string]string{}
	for _, doc := range s.docs() {
		if text := string(s.content[doc.start:doc.end]); exampleLines(text) != "" {
			examples[doc.key] = text
		}
	}
	return examples
}

// exampleLines is what a doc test runs and expects, without the prose around it.
func exampleLines(doc string) string {
	var lines strings.Builder
	prompted, fenced := false, false
	for line := range strings.Lines(doc) {
		isComment := startsWithAny(strings.TrimSpace(line), "///", "//!")
		line = strings.TrimSpace(strings.TrimSuffix(strings.TrimLeft(strings.TrimSpace(line), "/!"), `"""`))
		isFence := isComment && strings.HasPrefix(line, "```")
		prompted = line != "" && (prompted || !isComment && strings.Contains(line, ">>>"))
		if fenced = fenced != isFence; fenced || prompted {
			lines.WriteString(line + "\n")
		}
	}
	return lines.String()
}

// restoreExamples puts back the docs whose examples were edited or dropped. One
// whose subject is gone stays gone.
func restoreExamples(host *source, examples map[string]string) []byte {
	kept := map[string]bool{}
	docs := host.docs()
	for _, doc := range docs {
		if strings.Contains(exampleLines(string(host.content[doc.start:doc.end])), exampleLines(examples[doc.key])) {
			kept[doc.key] = true
		}
	}
	var patches []patch
	for _, doc := range docs {
		if kept[doc.key] {
			continue
		}
		text := examples[doc.key]
		if doc.start == doc.end {
			text += "\n" + string(host.content[bytes.LastIndexByte(host.content[:doc.start], '\n')+1:doc.start])
		}
		patches = append(patches, patch{doc.start, doc.end, text})
	}
	return apply(host.content, patches)
}

// exampleWords finds the names in the docs that hold doc tests.
func (s *source) exampleWords() []patch {
	var words []patch
	if !bytes.Contains(s.content, []byte(">>>")) && !bytes.Contains(s.content, []byte("```")) {
		return nil
	}
	for _, doc := range s.docs() {
		if exampleLines(string(s.content[doc.start:doc.end])) == "" {
			continue
		}
		offset := doc.start
		for line := range strings.Lines(string(s.content[doc.start:doc.end])) {
			// Expected output is a literal, and is never renamed.
			if code := strings.TrimLeft(line, " \t/!>.#"); s.language == syntax.Rust || startsWithAny(strings.TrimSpace(line), ">>>", "...") {
				for _, token := range syntax.Tokens(s.language, []byte(code)) {
					if start := offset + len(line) - len(code) + token.Offset; token.Kind == syntax.Word {
						words = append(words, patch{start, start + len(token.Text), token.Text})
					}
				}
			}
			offset += len(line)
		}
	}
	return words
}
