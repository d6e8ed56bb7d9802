// Package arguments reads a call's JSON arguments, the same way for every server.
package arguments

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/jsonlimit"
)

// Decoder returns a function that holds arguments against their wire type's schema,
// which it resolves on first use. No text at all is no arguments.
func Decoder[In any]() func(json.RawMessage) (In, error) {
	resolve := sync.OnceValues(func() (*jsonschema.Resolved, error) {
		var parsed jsonschema.Schema
		if err := json.Unmarshal(schema.Of[In](), &parsed); err != nil {
			return nil, err
		}
		return parsed.Resolve(nil)
	})
	return func(raw json.RawMessage) (args In, _ error) {
		validator, err := resolve()
		if err != nil {
			return args, err
		}
		if err := jsonlimit.Check(raw); err != nil {
			return args, err
		}
		fields := map[string]any{}
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &fields); err != nil {
				return args, errors.New("they must be a JSON object")
			}
		}
		if longestList(fields) > maxItems {
			return args, errors.New("a list has over 10,000 items")
		}
		dropNulls(fields)
		if err := validator.Validate(fields); err != nil {
			return args, plain(err)
		} else if len(fields) == 0 {
			return args, nil
		}
		err = json.Unmarshal(raw, &args)
		return args, err
	}
}

// maxItems is more than any tool takes. An item of two bytes can cost several hundred once it is decoded.
const maxItems = 10_000

func longestList(fields map[string]any) (longest int) {
	for _, field := range fields {
		list, _ := field.([]any)
		longest = max(longest, len(list))
	}
	return longest
}

// dropNulls is for models and Python programs, which send null for an option that they mean to leave out.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, field any) bool { return field == nil })
		for _, field := range value {
			dropNulls(field)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

// plain turns the validator's chain of schema pointers into the name of a field, such as nodes[].id.
func plain(err error) error {
	text, pointer := err.Error(), ""
	for strings.HasPrefix(text, "validating ") {
		pointer, text, _ = strings.Cut(strings.TrimPrefix(text, "validating "), ": ")
	}
	text = strings.Replace(text, "<invalid reflect.Value>", "null", 1)
	if field, nested := strings.CutPrefix(pointer, "/properties/"); nested {
		text = strings.NewReplacer("/properties/", ".", "/items", "[]").Replace(field) + ": " + text
	}
	return errors.New(text)
}
