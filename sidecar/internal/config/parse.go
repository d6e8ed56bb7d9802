package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	schema "loopllm/shared-schema"
)

// Parse reads a config. An error names the line and the cause.
func Parse(raw []byte) (*schema.Config, error) {
	config, _, err := parse(raw)
	return config, err
}

func parse(raw []byte) (*schema.Config, *yaml.Node, error) {
	var document, extra yaml.Node
	config := &schema.Config{}
	decoder := yaml.NewDecoder(bytes.NewReader(raw))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return config, &document, nil
	} else if err != nil {
		return nil, nil, syntaxError(err)
	}
	if err := decoder.Decode(&extra); err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, syntaxError(err)
	} else if err == nil && extra.Content[0].Tag != "!!null" {
		return nil, nil, lineError(&extra, "a second YAML document starts here; keep only one")
	}
	if err := limitKeys(&document); err != nil {
		return nil, nil, err
	}
	shape := shapeChecker{seen: map[shapeVisit]bool{}}
	if err := shape.check(document.Content[0], reflect.TypeFor[schema.Config](), "the file"); err != nil {
		return nil, nil, err
	}
	if err := document.Decode(config); err != nil {
		return nil, nil, syntaxError(err)
	}
	config.Checks = Normalise(config.Checks)
	if err := validateRules(config.Rules, &document); err != nil {
		return nil, nil, err
	}
	if _, err := HookWait(config); err != nil {
		return nil, nil, lineError(cmp.Or(field(document.Content[0], "hook_wait"), &document), err.Error())
	}
	if err := settlePolicy(&config.Policy, &document); err != nil {
		return nil, nil, err
	}
	return config, &document, validate(config.Checks, &document)
}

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

func syntaxError(err error) error {
	message := strings.NewReplacer(
		"cannot start any token", "cannot start any token, such as a tab for indentation or a Markdown fence",
		"not allowed in this context", "not allowed in this context; look for an unquoted colon, wrong indentation or a no-break space",
	).Replace(strings.TrimPrefix(err.Error(), "yaml: "))
	return fmt.Errorf("%s: %s", FileName, strings.TrimPrefix(message, "unmarshal errors:\n  "))
}

func lineError(node *yaml.Node, problem string) error {
	return fmt.Errorf("%s: line %d: %s", FileName, node.Line, problem)
}

// shapeChecker holds YAML against a Go type, to name unknown keys and wrong
// shapes in the user's terms. It lowers the case of the keys it knows.
type shapeChecker struct{ seen map[shapeVisit]bool }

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
	default:
		if node.Kind != yaml.ScalarNode {
			return lineError(node, name+" must be a single value; quote it if it has brackets or a colon")
		}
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

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func field(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return resolve(pair[1])
		}
	}
	return nil
}

// checkNodes returns a node for each check, unless the list came through a merge key.
func checkNodes(document *yaml.Node) []*yaml.Node {
	if list := field(document.Content[0], "checks"); list != nil {
		return list.Content
	}
	return nil
}

func validateRules(rules map[string]schema.Severity, document *yaml.Node) error {
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		level := schema.Severity(strings.ToLower(string(rules[rule])))
		if level != schema.Off && level != schema.Advisory && level != schema.Review {
			return lineError(ruleNode(document, rule), fmt.Sprintf("the level of %s must be off, advisory or review, not %q", rule, rules[rule]))
		}
		rules[rule] = level
	}
	return nil
}

func ruleNode(document *yaml.Node, rule string) *yaml.Node {
	if rules := field(document.Content[0], "rules"); rules != nil {
		return cmp.Or(field(rules, rule), rules)
	}
	return document
}

// RuleError is an error about a rule that the repository's config names, with its line.
func RuleError(root, rule, problem string) error {
	raw, err := read(root)
	if err != nil {
		return err
	}
	_, document, err := parse(raw)
	if err != nil {
		return err
	}
	return lineError(ruleNode(document, rule), problem)
}

func validate(checks []schema.Check, document *yaml.Node) error {
	nodes := checkNodes(document)
	if len(nodes) != len(checks) {
		return lineError(document, "write checks as a key of the file itself")
	}
	names := map[string]bool{}
	for i, check := range checks {
		key, problem := checkProblem(check)
		if problem == "" && names[check.Name] {
			key, problem = "name", fmt.Sprintf("two checks are named %q", check.Name)
		}
		names[check.Name] = true
		if problem == "" {
			continue
		}
		if node := field(nodes[i], key); node != nil {
			return lineError(node, problem)
		}
		return lineError(nodes[i], problem)
	}
	return nil
}

func globProblem(pattern string) string {
	if !doublestar.ValidatePattern(pattern) || strings.HasPrefix(pattern, "!") || !filepath.IsLocal(pattern) {
		return fmt.Sprintf("%q is not a glob inside the repository; negation is not supported", pattern)
	}
	return ""
}

func checkProblem(check schema.Check) (key, problem string) {
	if _, err := Timeout(check); err != nil {
		return "timeout", err.Error()
	}
	for _, pattern := range check.Paths {
		if problem := globProblem(pattern); problem != "" {
			return "paths", problem
		}
	}
	for name := range check.Env {
		if name == "" || strings.Contains(name, "=") {
			return "env", fmt.Sprintf("%q is not a variable name", name)
		}
	}
	switch {
	case strings.TrimSpace(check.Name) == "":
		return "name", "a check needs a name"
	case check.Run == "":
		return "run", fmt.Sprintf("check %q needs a command under run", check.Name)
	case check.Kind != schema.KindTest && check.Kind != schema.KindCommand:
		return "kind", fmt.Sprintf("kind must be test or command, not %q", check.Kind)
	case check.Dir != "" && !filepath.IsLocal(check.Dir):
		return "dir", fmt.Sprintf("dir %q must be a relative path inside the repository", check.Dir)
	case !doublestar.ValidatePattern(check.Report):
		return "report", fmt.Sprintf("report %q is not a valid glob", check.Report)
	}
	return "", ""
}
