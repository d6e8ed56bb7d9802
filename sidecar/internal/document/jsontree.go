package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"loopllm/sidecar/internal/jsonlimit"
)

// node is a value in JSON text.
type node struct {
	*hujson.Value
	// start is that of its key, if it has one.
	start int
	key   string
}

func (n node) span() span { return span{n.StartOffset, n.EndOffset} }

func (n node) kind() hujson.Kind { return n.Value.Value.Kind() }

func (n node) children() []node {
	var children []node
	switch container := n.Value.Value.(type) {
	case *hujson.Object:
		children = make([]node, 0, len(container.Members))
		for i := range container.Members {
			member := &container.Members[i]
			children = append(children, node{&member.Value, member.Name.StartOffset, member.Name.Value.(hujson.Literal).String()})
		}
	case *hujson.Array:
		for i := range container.Elements {
			children = append(children, node{&container.Elements[i], container.Elements[i].StartOffset, Item})
		}
	}
	return children
}

// comma is the offset of the comma that follows it, or -1.
func (n node) comma(text string) int {
	if at := n.EndOffset + len(n.AfterExtra); text[at] == ',' {
		return at
	}
	return -1
}

func (n node) standard() Value {
	clone := n.Clone()
	clone.Minimize()
	return Value(clone.Pack())
}

// around is the text of a container without its brackets and one child: space, commas and comments.
func (n node) around(text string, child node) string {
	return text[n.StartOffset+1:child.start] + text[child.EndOffset:n.EndOffset-1]
}

func (n node) holdsOnly(text string, child node) bool {
	return strings.Trim(n.around(text, child), whitespace+",") == ""
}

func (n node) commented() bool {
	isComment := func(extra hujson.Extra) bool { return !extra.IsStandard() }
	for each := range n.All() {
		var extras []hujson.Extra
		if each != n.Value {
			extras = append(extras, each.BeforeExtra, each.AfterExtra)
		}
		switch container := each.Value.(type) {
		case *hujson.Object:
			extras = append(extras, container.AfterExtra)
		case *hujson.Array:
			extras = append(extras, container.AfterExtra)
		}
		if slices.ContainsFunc(extras, isComment) {
			return true
		}
	}
	return false
}

// withoutValue is true of text that has only space and comments.
func withoutValue(text string) bool {
	return !strings.HasPrefix(text, "{") && hujson.Extra(text+"\n").IsValid() // the first test spares a large file a copy
}

func parseJSON(text string) (node, error) {
	raw := []byte(text + "\n") // the parser wants a line end after a last comment
	if err := jsonlimit.CheckForEditing(raw); err != nil {
		return node{}, err
	}
	root, err := hujson.Parse(raw)
	if err != nil {
		// It quotes a bad literal, which may be a secret.
		problem, _, cut := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), "invalid literal")
		if cut {
			problem += "invalid value"
		}
		return node{}, fmt.Errorf("not valid JSON: %s", problem)
	}
	return node{Value: &root, start: root.StartOffset}, nil
}

// trail returns the nodes from the root along the slot's path, as far as they exist.
// The slot is filled if there is one more of them than the path has steps.
func trail(text string, slot Slot) ([]node, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	return descend([]node{root}, slot)
}

func descend(nodes []node, slot Slot) ([]node, error) {
	depth := len(nodes) - 1
	if depth == len(slot.Path) {
		return nodes, nil
	}
	here, step := nodes[depth], slot.Path[depth]
	switch kind := here.kind(); {
	case kind == 'n' && depth > 0:
		return nodes, nil
	case step == Item && kind != '[':
		return nil, fmt.Errorf("%s is not a list", pathName(slot.Path[:depth]))
	case step != Item && kind != '{':
		return nil, fmt.Errorf("%s is not an object", pathName(slot.Path[:depth]))
	}
	// Of two equal keys, readers take the last.
	for _, child := range slices.Backward(here.children()) {
		if child.key != step {
			continue
		}
		deeper, err := descend(append(slices.Clip(nodes), child), slot)
		if step != Item {
			return deeper, err
		}
		if len(deeper) > len(slot.Path) && slot.Match(deeper[len(slot.Path)].standard()) {
			return deeper, nil
		}
	}
	return nodes, nil
}

func pathName(path []string) string {
	if len(path) == 0 {
		return "the top level"
	}
	return strings.Join(path, ".")
}
