package document

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// JSON is JSON that may have comments and trailing commas.
type JSON struct{}

var errVacant = errors.New("the entry is missing")

// Get implements Format.
func (JSON) Get(text string, slot Slot) (*Entry, error) {
	if withoutValue(text) {
		return nil, nil
	}
	nodes, err := trail(text, slot)
	if len(nodes) <= len(slot.Path) {
		return nil, err
	}
	entry := nodes[len(slot.Path)]
	return &Entry{entry.standard(), entry.commented()}, nil
}

// IsStandard is false for JSON with a comment or a trailing comma.
func (JSON) IsStandard(text string) bool {
	return strings.TrimSpace(text) == "" || json.Valid([]byte(text))
}

// noRoot is the key in Origins of a text that had no value.
const noRoot = "(file)"

func withRoot(text string) string {
	if text != trimLineEnd(text) || text == "" {
		return text + "{}" + lineEnd(text)
	}
	return text + lineEnd(text) + "{}"
}

// Add implements Format.
func (JSON) Add(text string, slot Slot, value Value, origins Origins) (string, error) {
	if withoutValue(text) {
		origins[noRoot], text = text, withRoot(text)
	}
	nodes, err := trail(text, slot)
	if err != nil {
		return "", err
	}
	depth := len(nodes) - 1
	for missing := len(slot.Path) - 1; missing > depth; missing-- {
		origins[pathName(slot.Path[:missing])] = ""
		value = wrap(slot.Path[missing], value)
	}
	parent, step, style := nodes[depth], slot.Path[depth], styleOf(text, nodes[0])
	if old := parent.span().of(text); parent.kind() == 'n' || strings.Trim(old, whitespace+"{}[]") == "" && len(parent.children()) == 0 {
		origins[pathName(slot.Path[:depth])] = old
		return parent.span().replace(text, style.render(wrap(step, value), indentAt(text, parent.start))), nil
	}
	return style.addChild(text, parent, step, value), nil
}

func wrap(step string, value Value) Value {
	if step == Item {
		return "[" + value + "]"
	}
	return "{" + ValueOf(step) + ":" + value + "}"
}

// Remove implements Format.
func (JSON) Remove(text string, slot Slot, origins Origins) (string, error) {
	nodes, err := filled(text, slot)
	if err != nil {
		return "", err
	}
	depth := len(slot.Path) - 1
	for ; nodes[depth].holdsOnly(text, nodes[depth+1]); depth-- {
		old, known := origins[pathName(slot.Path[:depth])]
		if depth > 0 && old == "" && (known || origins == nil) {
			continue
		}
		parent := nodes[depth].span()
		if old == "" {
			old = text[parent.start:parent.start+1] + text[parent.end-1:parent.end]
		}
		text = parent.replace(text, old)
		if old, known := origins[noRoot]; (known || origins == nil) && text == withRoot(old) {
			return old, nil
		}
		return text, nil
	}
	return removeChild(text, nodes[depth], nodes[depth+1]), nil
}

func removeChild(text string, parent, child node) string {
	siblings := parent.children()
	position := slices.IndexFunc(siblings, func(each node) bool { return each.start == child.start })
	comma := child.comma(text)
	if comma >= 0 {
		text = span{comma, comma + 1}.replace(text, "")
	}
	cut := span{len(strings.TrimRight(text[:child.start], whitespace)), child.EndOffset}
	if line := lineStart(text, child.start); line > cut.start {
		// What follows must not slip into a comment on the line above.
		followed := strings.TrimSpace(text[cut.end:endOfLine(text, cut.end)]) != ""
		if cut.start = len(trimLineEnd(text[:line])); followed && followsLineComment(parent, position) {
			cut.start = child.start
		}
	}
	text = cut.replace(text, "")
	if comma < 0 && position > 0 {
		comma = siblings[position-1].comma(text)
		text = span{comma, comma + 1}.replace(text, "")
	}
	return text
}

// Replace implements Format.
func (JSON) Replace(text string, slot Slot, value Value) (string, Former, error) {
	nodes, err := filled(text, slot)
	if err != nil {
		return "", Former{}, err
	}
	entry, style := nodes[len(slot.Path)], styleOf(text, nodes[0])
	if !startsLine(text, entry.start) {
		style.unit = ""
	}
	return entry.span().replace(text, style.render(value, indentAt(text, entry.start))), Former{Text: entry.span().of(text)}, nil
}

// Restore implements Format.
func (JSON) Restore(text string, slot Slot, former Former) (string, error) {
	nodes, err := filled(text, slot)
	if err != nil {
		return "", err
	}
	return nodes[len(slot.Path)].span().replace(text, former.Text), nil
}

func filled(text string, slot Slot) ([]node, error) {
	nodes, err := trail(text, slot)
	if err == nil && len(nodes) <= len(slot.Path) {
		err = errVacant
	}
	return nodes, err
}
