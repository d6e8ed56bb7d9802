package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// limitKeys comes before the decoder, which compares each key of a mapping with every other, and words an error for each equal pair.
func limitKeys(node *yaml.Node) error {
	const maxKeys = 1000
	if node.Kind == yaml.MappingNode {
		if len(node.Content) > 2*maxKeys {
			return lineError(node, "there are over 1,000 keys here")
		}
		lines := map[string]int{}
		for pair := range slices.Chunk(node.Content, 2) {
			if first := lines[pair[0].Value]; first != 0 {
				return lineError(pair[0], fmt.Sprintf("mapping key %q already defined at line %d", pair[0].Value, first))
			}
			lines[pair[0].Value] = pair[0].Line
		}
	}
	for _, child := range node.Content {
		if err := limitKeys(child); err != nil {
			return err
		}
	}
	return nil
}

// place is a line and a column, as the parser counts them.
type place struct{ line, column int }

// tagMarks finds each lone "!". The parser keeps no trace of one that starts a value.
func tagMarks(text string) map[place]bool {
	marks := map[place]bool{}
	for row, line := range strings.Split(text, "\n") {
		letters := []rune(line + " ")
		for column, letter := range letters {
			if letter == '!' && letters[column+1] != '!' {
				marks[place{row + 1, column + 1}] = true
			}
		}
	}
	return marks
}

// shapeChecker holds YAML against a Go type, to name unknown keys and wrong
// shapes in the user's terms. It lowers the case of the keys it knows, and unquotes numbers and switches.
type shapeChecker struct {
	seen map[shapeVisit]bool
	tags map[place]bool
}

type shapeVisit struct {
	node *yaml.Node
	want reflect.Type
}

func (s shapeChecker) check(node *yaml.Node, want reflect.Type, name string) error {
	node = resolve(node)
	if s.seen[shapeVisit{node, want}] || node.Tag == "!!null" && want.Kind() != reflect.Struct {
		return nil
	}
	s.seen[shapeVisit{node, want}] = true
	switch want.Kind() {
	case reflect.Struct:
		return s.checkKeys(node, want, name)
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			return lineError(node, name+" must be a list")
		}
		for _, item := range node.Content {
			if err := s.check(item, want.Elem(), "each of "+name); err != nil {
				return err
			}
		}
	case reflect.Map:
		if node.Kind != yaml.MappingNode {
			return lineError(node, name+" must hold NAME: value pairs")
		}
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Tag == "!!merge" {
				continue
			}
			if err := s.check(pair[1], want.Elem(), pair[0].Value); err != nil {
				return err
			}
		}
	default:
		return s.checkValue(node, want, name)
	}
	return nil
}

func (s shapeChecker) checkValue(node *yaml.Node, want reflect.Type, name string) error {
	switch {
	case node.Kind != yaml.ScalarNode:
		return lineError(node, name+" must be a single value; quote it if it has brackets or a colon")
	case s.tags[place{node.Line, node.Column}]:
		// `run: ! grep x` would run as `grep x`, and so pass when it should fail.
		return lineError(node, name+" starts with !, which YAML drops; put the value in quotes")
	case want.Kind() == reflect.String:
		return nil
	}
	node.Tag, node.Style = "", 0
	// The decoder would round 1.000 down to 1.
	if node.ShortTag() == "!!float" || node.Decode(reflect.New(want).Interface()) != nil {
		kind := map[reflect.Kind]string{reflect.Bool: "true or false", reflect.Int: "a whole number, in digits alone"}[want.Kind()]
		return lineError(node, fmt.Sprintf("%s must be %s, not %q", name, kind, node.Value))
	}
	return nil
}

func (s shapeChecker) checkKeys(node *yaml.Node, want reflect.Type, name string) error {
	keys := make([]string, want.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(want.Field(i).Tag.Get("yaml"), ",")
	}
	if node.Kind != yaml.MappingNode {
		return lineError(node, name+" must hold keys from: "+strings.Join(keys, ", "))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		index := slices.Index(keys, strings.ToLower(key.Value))
		var err error
		switch {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			err = s.check(value, reflect.SliceOf(want), name)
		case key.Tag == "!!merge":
			err = s.check(value, want, name)
		case index < 0:
			err = lineError(key, fmt.Sprintf("unknown key %q; the keys here are %s", key.Value, strings.Join(keys, ", ")))
		case value.Tag == "!!null": // as when all below the key is commented out
			key.Value = keys[index]
		default:
			key.Value = keys[index]
			err = s.check(value, want.Field(index).Type, key.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
