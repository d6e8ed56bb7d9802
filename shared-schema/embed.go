package schema

import (
	"embed"
	"encoding/json"
	"reflect"
)

//go:embed generated/json
var generated embed.FS

// Of returns a wire type's generated JSON Schema. Reading it costs far less at
// start-up than deriving it. It panics for a type that the generator does not list.
func Of[T any]() json.RawMessage {
	text, err := generated.ReadFile("generated/json/" + reflect.TypeFor[T]().Name() + ".json")
	if err != nil {
		panic(err)
	}
	return text
}
