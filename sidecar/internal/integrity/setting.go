package integrity

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"loopllm/sidecar/internal/syntax"
)

// setting is one value of a configuration file. The members of a list share their keys.
type setting struct {
	keys  []string
	value string
	line  int
}

func (s setting) name() string {
	if len(s.keys) == 0 {
		return ""
	}
	return s.keys[len(s.keys)-1]
}

func (s setting) key() string { return strings.Join(s.keys, ".") }

func below(keys []string, key string) []string { return append(slices.Clip(keys), key) }

// settingsOf reads YAML, TOML, INI, JSON, ignore lists and the object literals of JavaScript.
func settingsOf(s *source) []setting {
	switch name, extension := path.Base(s.path), path.Ext(s.path); {
	case s.path == "":
		return nil
	case extension == ".yml", extension == ".yaml":
		return yamlSettings(nil, parseYAML(s.content))
	case extension == ".toml":
		var document map[string]any
		if toml.Unmarshal(s.content, &document) != nil {
			return nil
		}
		return tomlSettings(nil, document, s.content)
	case oneOf(extension, ".ini", ".cfg"), oneOf(name, ".flake8", ".coveragerc", ".pylintrc", "pylintrc"):
		return iniSettings(nil, s.content)
	case strings.HasSuffix(name, "ignore"):
		return iniSettings([]string{"ignores"}, s.content)
	}
	// Read as Rust, a line break ends no statement.
	return objectSettings(nil, structure(syntax.Rust, s.content, syntax.CodeTokens(syntax.JavaScript, s.content)))
}

// parseYAML gives an empty node for a file that does not parse.
func parseYAML(content []byte) *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal(content, &document) != nil || len(document.Content) == 0 {
		return &yaml.Node{}
	}
	return document.Content[0]
}

func yamlSettings(keys []string, node *yaml.Node) []setting {
	if node.Kind == yaml.ScalarNode {
		return []setting{{keys, node.Value, node.Line}}
	}
	var settings []setting
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			settings = append(settings, yamlSettings(keys, child)...)
		} else if i%2 == 1 {
			settings = append(settings, yamlSettings(below(keys, node.Content[i-1].Value), child)...)
		}
	}
	return settings
}

func tomlSettings(keys []string, value any, content []byte) []setting {
	var settings []setting
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			settings = append(settings, tomlSettings(below(keys, key), value[key], content)...)
		}
	case []any:
		for _, member := range value {
			settings = append(settings, tomlSettings(keys, member, content)...)
		}
	default:
		// The decoder keeps no positions, so look for each key after the one before, though not far.
		const reach = 32 << 10
		at := 0
		for _, key := range keys {
			at += max(0, bytes.Index(content[at:min(len(content), reach)], []byte(key)))
		}
		settings = []setting{{keys, fmt.Sprint(value), 1 + bytes.Count(content[:at], []byte("\n"))}}
	}
	return settings
}

func iniSettings(keys []string, content []byte) []setting {
	var settings []setting
	section := ""
	for i, raw := range strings.Split(string(content), "\n") {
		line, _, _ := strings.Cut(raw, "#")
		line = strings.TrimSpace(line)
		if line == "" || line[0] == ';' {
			continue
		}
		if line[0] == '[' {
			section = strings.Trim(line, "[]")
			continue
		}
		if key, value, found := strings.Cut(line, "="); found && raw[0] != ' ' && raw[0] != '\t' {
			keys, line = []string{section, strings.TrimSpace(key)}, value
		}
		for value := range strings.SplitSeq(line, ",") {
			if value = strings.TrimSpace(value); value != "" {
				settings = append(settings, setting{keys, value, i + 1})
			}
		}
	}
	return settings
}

func objectSettings(keys []string, c code) []setting {
	var settings []setting
	for _, entry := range c.split(",", ";") {
		own := keys
		if entry.at(1) == ":" {
			own, entry = below(keys, unquote(entry[0].Text)), entry[2:]
		}
		if len(entry) == 1 || len(entry) == 2 && entry[0].Text == "-" {
			settings = append(settings, setting{own, unquote(entry[len(entry)-1].Text), entry[0].Line})
		}
		for i := 0; i < len(entry); i = entry.next(i) {
			settings = append(settings, objectSettings(own, entry.inside(i))...)
		}
	}
	return settings
}
