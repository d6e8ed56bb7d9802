package detect

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"path"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"loopllm/sidecar/internal/jsonlimit"
)

const (
	maxManifestMiB = 2
	// The TOML and YAML parsers compare each key with every other.
	maxKeyedKiB = 256
	// Each call in a package's scripts is held against every script.
	maxScriptsKiB = 64
)

type unmarshaler func(content []byte, into any) error

// parse reads a manifest, and leaves a note if it cannot.
func (r *repository) parse(file string, unmarshal unmarshaler, into any) bool {
	content, err := r.read(file, maxManifestMiB)
	if err == nil {
		err = unmarshal(content, into)
	}
	if err != nil && !isAside(path.Dir(file)) {
		r.note("%s could not be read: %v", file, err)
	}
	return err == nil
}

func unmarshalTOML(content []byte, into any) error {
	return unmarshalKeyed(toml.Unmarshal, content, into)
}

func unmarshalYAML(content []byte, into any) error {
	return unmarshalKeyed(yaml.Unmarshal, content, into)
}

func unmarshalKeyed(unmarshal unmarshaler, content []byte, into any) error {
	if len(content) > maxKeyedKiB<<10 {
		return fmt.Errorf("it is larger than %d KiB", maxKeyedKiB)
	}
	return unmarshal(content, into)
}

// scripts are those of a package.json. They are loose, since people keep comments among them.
type scripts map[string]any

func (s *scripts) UnmarshalJSON(content []byte) error {
	if len(content) > maxScriptsKiB<<10 {
		return fmt.Errorf("its scripts are larger than %d KiB", maxScriptsKiB)
	}
	return json.Unmarshal(content, (*map[string]any)(s))
}

func unmarshalJSONC(content []byte, into any) error {
	if err := jsonlimit.Check(content); err != nil {
		return err
	}
	// A last line that is a comment needs its line end.
	standard, err := hujson.Standardize(append(content, '\n'))
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}

// unmarshalXML accepts any declared encoding: UTF-16 is already decoded, and
// the names that matter here survive the loss of other non-ASCII letters.
func unmarshalXML(content []byte, into any) error {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(content, []byte("?"))))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder.Decode(into)
}
