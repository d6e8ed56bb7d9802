package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"loopllm/sidecar/internal/jsonlimit"
	"loopllm/sidecar/internal/textfile"
)

// MaxFileBytes is the largest policy file.
const MaxFileBytes = 1 << 20

// Parse reads a policy file, with or without a byte order mark and comments.
func Parse(raw []byte) (File, error) {
	text, keys, err := standardJSON(raw)
	if err != nil {
		return File{}, err
	}
	file := ReadOnly()
	switch {
	case keys["version"]:
		file.Version = 0
		err = decodeStrictly(text, &file)
	case keys["files"]:
		err = file.takeLists(text)
	default:
		file.Version = 0
	}
	if err != nil {
		return File{}, err
	}
	return file, file.validate()
}

// standardJSON also returns the top level's keys.
func standardJSON(raw []byte) ([]byte, map[string]bool, error) {
	if len(raw) > MaxFileBytes {
		return nil, nil, errors.New("it is over 1 MiB")
	}
	text, err := textfile.Decode(raw)
	if err = errors.Join(err, jsonlimit.Check(text)); err != nil {
		return nil, nil, err
	}
	document, err := hujson.Parse(append(text, '\n')) // a last comment needs its line's end
	if err != nil {
		return nil, nil, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	} else if document.Value.Kind() != '{' {
		return nil, nil, errors.New("it must be a JSON object")
	}
	var top map[string]bool
	for value := range document.All() {
		object, isObject := value.Value.(*hujson.Object)
		if !isObject {
			continue
		}
		// The decoder would keep the last of two, and so drop a denial.
		keys := map[string]bool{}
		for _, member := range object.Members {
			key := Fold(member.Name.Value.(hujson.Literal).String())
			if keys[key] {
				return nil, nil, fmt.Errorf("the key %q occurs twice", key)
			}
			keys[key] = true
		}
		if top == nil {
			top = keys
		}
	}
	document.Standardize()
	return document.Pack(), top, nil
}

func decodeStrictly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return fmt.Errorf("%s cannot be a JSON %s", strings.Replace(wrong.Field, "BrokerLimits.", "", 1), wrong.Value)
	} else if err != nil {
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
	}
	return nil
}

// takeLists converts the form without a version, which lists exact paths.
func (f *File) takeLists(text []byte) error {
	var lists struct {
		Files, Editable, Creatable []string
		Tests                      []Check
		Runner                     *Runner
	}
	err := decodeStrictly(text, &lists)
	f.Read.Include, f.Write.Include, f.Create.Paths, f.Checks, f.Runner = lists.Files, lists.Editable, lists.Creatable, lists.Tests, lists.Runner
	return err
}
