package document

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// location is where TOML text defines a table.
type location struct {
	// parts are runs of whole lines, or pairs inside the parent's braces.
	parts []span
	// oneTable means that the only part starts with a header.
	oneTable bool
	// brace is the offset after the brace of a parent that is an inline table, and crowded that it has pairs.
	brace   int
	crowded bool
}

func locate(text string, path []string) location {
	var at location
	var parser unstable.Parser
	var table []string
	inRun, startsWithHeader := false, false
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		expression := parser.Expression()
		keys, written := keysOf(expression)
		isHeader := expression.Kind != unstable.KeyValue
		if isHeader {
			table = keys
		} else {
			keys, written.end = slices.Concat(table, keys), spanOf(expression).end
		}
		if !isHeader && slices.Equal(keys, path[:1]) {
			return locateInline(expression.Value(), path[1])
		}
		belongs := len(keys) >= len(path) && slices.Equal(keys[:len(path)], path)
		// A header after dotted keys starts a part of its own.
		if belongs && (!inRun || isHeader && !startsWithHeader) {
			at.parts, startsWithHeader = append(at.parts, span{start: lineStart(text, written.start)}), isHeader
		}
		if inRun = belongs; belongs {
			at.parts[len(at.parts)-1].end = endOfLine(text, written.end)
		}
	}
	at.oneTable = len(at.parts) == 1 && startsWithHeader
	return at
}

func locateInline(parent *unstable.Node, key string) location {
	at := location{brace: spanOf(parent).start + 1}
	for pairs := parent.Children(); pairs.Next(); {
		at.crowded = true
		if keys, _ := keysOf(pairs.Node()); keys[0] == key {
			at.parts = append(at.parts, spanOf(pairs.Node()))
		}
	}
	return at
}

func spanOf(n *unstable.Node) span { return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)} }

// keysOf returns the parts of a dotted key, and where the last is written.
func keysOf(n *unstable.Node) (keys []string, last span) {
	for parts := n.Key(); parts.Next(); {
		keys, last = append(keys, string(parts.Node().Data)), spanOf(parts.Node())
	}
	return keys, last
}

func tomlTable(path []string, table node) string {
	header := "[" + tomlKey(path[0]) + "." + tomlKey(path[1]) + "]"
	return strings.Join(append([]string{header}, tomlChildren(table)...), "\n")
}

func tomlChildren(container node) []string {
	var written []string
	for _, child := range container.children() {
		if container.kind() == '[' {
			written = append(written, tomlValue(child))
		} else {
			written = append(written, tomlKey(child.key)+" = "+tomlValue(child))
		}
	}
	return written
}

// tomlValue relies on JSON's strings, numbers and booleans being TOML's too.
func tomlValue(value node) string {
	switch value.kind() {
	case '{':
		return "{ " + strings.Join(tomlChildren(value), ", ") + " }"
	case '[':
		return "[" + strings.Join(tomlChildren(value), ", ") + "]"
	}
	return string(value.standard())
}

func tomlKey(key string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if key != "" && strings.Trim(key, bare) == "" {
		return key
	}
	return string(ValueOf(key))
}
