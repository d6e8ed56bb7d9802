package llm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"loopllm/sidecar/internal/document"
)

// SaveCritic writes which critic to use into home's config.yml: the provider, model, url,
// key_env and command. The file keeps its comments and its other settings.
func SaveCritic(home string, settings Settings) error {
	if err := CheckProvider(settings.Provider); err != nil {
		return err
	}
	path := filepath.Join(home, "config.yml")
	file, err := document.Read(path)
	text := file.Text
	if err == nil {
		text, err = withCritic(text, settings)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file.Path), 0o700)
	}
	if err == nil {
		err = file.Write(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func withCritic(text string, settings Settings) (string, error) {
	plain := strings.ReplaceAll(text, "\r\n", "\n")
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(plain), &root); err != nil {
		return "", err
	}
	var out strings.Builder
	if root.IsZero() { // the parser drops the comments of a file that has nothing else
		root = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{}}}
		out.WriteString(strings.TrimLeft(strings.TrimSuffix(plain, "\n")+"\n", "\n"))
	}
	top := root.Content[0]
	if !asMapping(top) || !asMapping(valueOf(top, "critic")) {
		return "", errors.New("critic is not a set of keys")
	}
	critic := valueOf(top, "critic")
	for _, field := range [][2]string{
		{"provider", settings.Provider}, {"model", settings.Model}, {"url", settings.URL}, {"key_env", settings.KeyEnv}, {"command", settings.Command},
	} {
		value := valueOf(critic, field[0])
		if value.SetString(field[1]); field[1] == "" {
			dropKey(critic, value)
		}
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(&root); err != nil {
		return "", err
	}
	if plain != text {
		return strings.ReplaceAll(out.String(), "\n", "\r\n"), nil
	}
	return out.String(), nil
}

// asMapping turns nothing into an empty mapping.
func asMapping(node *yaml.Node) bool {
	if node.IsZero() || node.Tag == "!!null" {
		node.Kind, node.Tag, node.Value = yaml.MappingNode, "", ""
	}
	return node.Kind == yaml.MappingNode
}

// valueOf adds the key if it is missing.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{})
	return mapping.Content[len(mapping.Content)-1]
}

// dropKey leaves an empty value where a comment would go with it.
func dropKey(mapping, value *yaml.Node) {
	at := slices.Index(mapping.Content, value)
	if key := mapping.Content[at-1]; cmp.Or(key.HeadComment, key.LineComment, key.FootComment, value.LineComment) == "" {
		mapping.Content = slices.Delete(mapping.Content, at-1, at+1)
	}
}
