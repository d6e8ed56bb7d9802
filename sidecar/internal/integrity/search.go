package integrity

import (
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// searchIn reads a search for one fixed text, by a pattern or by position. The text is "" for any other term.
func searchIn(term code) (subject code, text string) {
	call := term.until(0, ">", ">=", "!=", "!==", "==", "===", "is")
	if call.at(len(call)-1) != ")" || oneOf(call.at(0), "!", "not") {
		return nil, ""
	}
	open := len(call) - 1 + int(call[len(call)-1].reach)
	if open < 3 || call.at(open-2) != "." {
		return nil, ""
	}
	receiver, name, arguments := call[:open-2], call.at(open-1), call.inside(open).split(",")
	switch {
	case len(arguments) > 1 && receiver.at(0) == "re" && oneOf(name, "search", "match", "fullmatch"):
		return arguments[1], plainText(patternIn(arguments[0]))
	case len(arguments) == 2 && receiver.at(0) == "strings" && name == "Index":
		return arguments[0], onlyString(arguments[1])
	case len(arguments) != 1:
		return nil, ""
	case oneOf(name, "test", "MatchString", "is_match"):
		return arguments[0], plainText(patternIn(receiver))
	case oneOf(name, "match", "search"):
		return receiver, plainText(patternIn(arguments[0]))
	case oneOf(name, "indexOf", "IndexOf", "find"):
		return receiver, onlyString(arguments[0])
	}
	return nil, ""
}

// receiverOf is the chain of names and calls before the method at i, as in text.trim().
func receiverOf(c code, i int) code {
	from := i
	for c.at(from-1) == "." && from > 1 && i-from < longestStatement {
		for from -= 2; from > 0 && c[from].reach < 0; {
			from = max(0, from+int(c[from].reach)-1)
		}
	}
	return c[from:i]
}

// replacement reads text.replace("old", "new") as a branch for the texts that hold "old".
func (r branchReader) replacement(i int) []match {
	subject, arguments := receiverOf(r.code, i), r.code.inside(i+1).split(",")
	if subject.at(0) == "strings" && len(arguments) > 0 {
		subject, arguments = arguments[0], arguments[1:]
	}
	if len(arguments) < 2 || len(arguments[0]) != 1 || !arguments[0].isKind(0, syntax.String) || !isLiteral(arguments[1]) {
		return nil
	}
	keys := literalsOf(arguments[0])
	if arguments[0].at(0)[0] == '/' {
		keys = []literal{{text: plainText(patternIn(arguments[0]))}}
	}
	return []match{{subject: subject, keys: keys, partial: true, becomes: onlyString(arguments[1])}}
}

// removal reads text.removesuffix("end") as a branch for the texts that hold "end".
func (r branchReader) removal(i int) []match {
	subject, arguments := receiverOf(r.code, i), r.code.inside(i+1).split(",")
	if len(arguments) == 2 {
		subject, arguments = arguments[0], arguments[1:]
	}
	if len(arguments) != 1 || len(arguments[0]) != 1 || !arguments[0].isKind(0, syntax.String) {
		return nil
	}
	return []match{{subject: subject, keys: literalsOf(arguments[0]), partial: true}}
}

// alternatives reads a regular expression that lists fixed texts beside a general form, as in (dark-mode|\w+).
func (r branchReader) alternatives(i int) []match {
	if text := r.code[i].Text; !r.code.isKind(i, syntax.String) || !strings.Contains(text, "|") || !containsAny(text, `\w`, `\d`, `\S`, "]+", "]*") {
		return nil
	}
	var matches []match
	for group := range strings.FieldsFuncSeq(patternIn(r.code[i:i+1]), func(r rune) bool { return r == '(' || r == ')' }) {
		for alternative := range strings.SplitSeq(strings.TrimPrefix(group, "?:"), "|") {
			if text := plainText(alternative); text != "" && strings.Contains(group, "|") {
				matches = append(matches, match{subject: r.owners[i].parameters, keys: []literal{{text: text}}, partial: true})
			}
		}
	}
	return matches
}

func onlyString(c code) string {
	if literals := literalsOf(c); len(literals) == 1 && !literals[0].isNumber {
		return literals[0].text
	}
	return ""
}

// patternIn is the regular expression that the code spells, without the slashes and flags of JavaScript.
func patternIn(expression code) string {
	pattern := onlyString(expression)
	if end := strings.LastIndexByte(pattern, '/'); end > 0 && expression.isKind(0, syntax.String) && expression.at(0)[0] == '/' {
		return pattern[1:end]
	}
	return pattern
}

// plainText is the one text that a regular expression matches, or "" if it matches others too.
func plainText(pattern string) string {
	var text strings.Builder
	escaped := false
	for _, r := range strings.Trim(pattern, "^$") {
		switch {
		case escaped && strings.ContainsRune(`.?/-+*()[]{}|^$ `, r), !escaped && !strings.ContainsRune(`\[(|*+{`, r):
			text.WriteRune(r)
			escaped = false
		case !escaped && r == '\\':
			escaped = true
		default:
			return ""
		}
	}
	return text.String()
}
