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
		return arguments[1], plainText(arguments[0])
	case len(arguments) == 2 && receiver.at(0) == "strings" && name == "Index":
		return arguments[0], onlyString(arguments[1])
	case len(arguments) != 1:
		return nil, ""
	case oneOf(name, "test", "MatchString", "is_match"):
		return arguments[0], plainText(receiver)
	case oneOf(name, "match", "search"):
		return receiver, plainText(arguments[0])
	case oneOf(name, "indexOf", "IndexOf", "find"):
		return receiver, onlyString(arguments[0])
	}
	return nil, ""
}

func onlyString(c code) string {
	if literals := literalsOf(c); len(literals) == 1 && !literals[0].isNumber {
		return literals[0].text
	}
	return ""
}

// plainText is the one text that a regular expression matches, or "" if it matches others too.
func plainText(expression code) string {
	pattern := onlyString(expression)
	if end := strings.LastIndexByte(pattern, '/'); end > 0 && expression.isKind(0, syntax.String) && expression.at(0)[0] == '/' {
		pattern = pattern[1:end]
	}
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
