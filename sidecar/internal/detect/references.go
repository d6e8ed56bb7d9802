package detect

import (
	"iter"
	"path"
	"strings"
)

// referencesIn lists what a manifest refers to through "..". Path dependencies,
// replacements, parent builds and scripts all leave a folder that way, whatever
// the format, and a reference too many only makes a check run more often.
func (r *repository) referencesIn(manifest string) []string {
	var targets []string
	for word := range upwardPaths(r.text(manifest), true) {
		targets = appendTarget(targets, path.Dir(manifest), word)
	}
	return targets
}

// appendTarget resolves a relative path, and drops one that is not the project's.
func appendTarget(targets []string, dir, rel string) []string {
	target := path.Join(dir, strings.ReplaceAll(rel, `\`, "/"))
	if within(target, "..") || inFolder(target+"/", "node_modules") {
		return targets
	}
	return append(targets, target)
}

// upwardPaths yields the relative paths in text that start with "..". Unless
// bare is set, a lone ".." must be quoted, since it is also an operator.
func upwardPaths(text string, bare bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; ; {
			offset := strings.Index(text[at:], "..")
			if offset < 0 {
				return
			}
			before, rest := text[:at+offset], text[at+offset:]
			word := leadingPath(rest, openingQuote(before))
			at += offset + len(word)
			isPath := strings.HasPrefix(word, "../") || strings.HasPrefix(word, `..\`) ||
				word == ".." && (bare || openingQuote(before) != 0)
			if isPath && !yield(withJoinedParts(word, text[at:])) {
				return
			}
		}
	}
}

func openingQuote(before string) byte {
	if before != "" && strings.IndexByte("\"'`", before[len(before)-1]) >= 0 {
		return before[len(before)-1]
	}
	return 0
}

// leadingPath is the path that text starts with. Only a quoted one may hold spaces.
func leadingPath(text string, quote byte) string {
	ends := "\"'`\r\n"
	if quote == 0 {
		ends += " \t,;()<>[]{}#&|"
	}
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end]
	}
	return text
}

// withJoinedParts completes a path that is spelled in parts, as in join(dir, "..", "core").
func withJoinedParts(word, rest string) string {
	for path.Base(word) == ".." && len(rest) > 1 {
		quote := rest[0]
		rest = strings.TrimLeft(rest[1:], ",/ ")
		if rest == "" || rest[0] != quote || quote != '"' && quote != '\'' {
			break
		}
		part := leadingPath(rest[1:], quote)
		word, rest = word+"/"+part, rest[1+len(part):]
	}
	return word
}
