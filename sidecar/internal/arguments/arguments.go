// Package arguments reads a call's JSON arguments, the same way for every server.
package arguments

import (
	"encoding/json"
	"errors"
	"maps"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	schema "loopllm/shared-schema"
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
		fields := map[string]any{}
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &fields); err != nil {
				return args, errors.New("they must be a JSON object")
			}
		}
		// Models send null for an option that they mean to leave out.
		maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
		if err := validator.Validate(fields); err != nil || len(fields) == 0 {
			return args, err
		}
		err = json.Unmarshal(raw, &args)
		return args, err
	}
}
