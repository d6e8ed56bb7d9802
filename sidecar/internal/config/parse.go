package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/textfile"
)

// Parse reads a config. An error names the line and the cause.
func Parse(raw []byte) (*schema.Config, error) {
	config, _, err := parse(raw)
	return config, err
}

func parse(raw []byte) (*schema.Config, *yaml.Node, error) {
	text, err := textfile.Decode(raw)
	switch {
	case len(raw) > maxFileMiB<<20: // one from a commit has not been through read
		return nil, nil, fmt.Errorf("%s is larger than %d MiB", FileName, maxFileMiB)
	case err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, nil, fmt.Errorf("%s is not UTF-8 text; save it as that", FileName)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) // or each comment gains a blank line when it is written back
	var document, extra yaml.Node
	config := &schema.Config{}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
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
	shape := shapeChecker{seen: map[shapeVisit]bool{}, tags: tagMarks(string(text))}
	if err := shape.check(document.Content[0], reflect.TypeFor[schema.Config](), "the file"); err != nil {
		return nil, nil, err
	}
	if err := document.Decode(config); err != nil {
		return nil, nil, syntaxError(err)
	}
	config.Checks = Normalise(config.Checks)
	if err := settleRules(config.Rules, &document); err != nil {
		return nil, nil, err
	}
	if _, err := HookWait(config); err != nil {
		return nil, nil, lineError(cmp.Or(field(document.Content[0], "hook_wait"), &document), err.Error())
	}
	if err := settlePolicy(&config.Policy, &document); err != nil {
		return nil, nil, err
	}
	return config, &document, validateChecks(config.Checks, &document)
}

func syntaxError(err error) error {
	message := strings.NewReplacer(
		"cannot start any token", "cannot start any token, such as a tab for indentation or a Markdown fence",
		"not allowed in this context", "not allowed in this context; look for an unquoted colon, wrong indentation or a no-break space",
		"expected alphabetic or numeric character", "expected alphabetic or numeric character; quote a value that starts with * or &",
	).Replace(strings.TrimPrefix(err.Error(), "yaml: "))
	return fmt.Errorf("%s: %s", FileName, strings.TrimPrefix(message, "unmarshal errors:\n  "))
}

func lineError(node *yaml.Node, problem string) error {
	return fmt.Errorf("%s: line %d: %s", FileName, node.Line, problem)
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
