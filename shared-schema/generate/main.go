// Generate writes a JSON Schema for each wire type into the folder it is given.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	schema "loopllm/shared-schema"
)

// area is the wire types of one part of the product.
type area struct {
	// strict types refuse unknown keys. The open ones are results, to which a later release may add.
	strict, open []any
	// enums lists each enumeration's values.
	enums [][]any
}

func areas() []area {
	return []area{verdicts(), loops(), hosts(), editor(), library(), prompts(), broker(), refinement(), plans(), triage(), pullRequests()}
}

func enums() map[reflect.Type]*jsonschema.Schema {
	schemas := map[reflect.Type]*jsonschema.Schema{}
	for _, each := range areas() {
		for _, values := range each.enums {
			schemas[reflect.TypeOf(values[0])] = &jsonschema.Schema{Type: "string", Enum: values}
		}
	}
	return schemas
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate FOLDER")
	}
	for _, each := range areas() {
		for i, value := range append(each.strict, each.open...) {
			if err := write(os.Args[1], reflect.TypeOf(value), i < len(each.strict)); err != nil {
				log.Fatal(err)
			}
		}
	}
}

func write(dir string, wireType reflect.Type, strict bool) error {
	derived, err := jsonschema.ForType(wireType, &jsonschema.ForOptions{TypeSchemas: enums()})
	if err != nil {
		return err
	}
	refine(derived, wireType, strict)
	if wireType == reflect.TypeFor[schema.Config]() {
		allowBareYAML(derived)
	}
	text, err := json.MarshalIndent(derived, "", "  ")
	if err != nil {
		return fmt.Errorf("%s: %w", wireType, err)
	}
	return os.WriteFile(filepath.Join(dir, wireType.Name()+".json"), append(text, '\n'), 0o644)
}

// refine names each struct, for the TypeScript types, and drops null: we send
// none, and some hosts mangle a union with it.
func refine(node *jsonschema.Schema, goType reflect.Type, strict bool) {
	if len(node.Types) == 2 && node.Types[0] == "null" {
		node.Type, node.Types = node.Types[1], nil
	}
	switch goType.Kind() {
	case reflect.Pointer:
		refine(node, goType.Elem(), strict)
	case reflect.Slice:
		refine(node.Items, goType.Elem(), strict)
	case reflect.Struct:
		node.Title = goType.Name()
		if !strict {
			node.AdditionalProperties = nil
		}
		if node.Properties == nil {
			node.Properties = map[string]*jsonschema.Schema{} // some model APIs refuse an object without them
		}
		for _, field := range reflect.VisibleFields(goType) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				refine(node.Properties[name], field.Type, strict)
			}
		}
	}
}

// allowBareYAML admits the unquoted numbers and booleans that the config reads as text.
func allowBareYAML(config *jsonschema.Schema) {
	config.Schema = "https://json-schema.org/draft/2020-12/schema"
	config.Properties["rules"].AdditionalProperties.Enum = []any{schema.Off, schema.Advisory, schema.Review}
	check := config.Properties["checks"].Items.Properties
	for _, duration := range []*jsonschema.Schema{check["timeout"], config.Properties["hook_wait"]} {
		duration.Type, duration.Types = "", []string{"string", "number"}
	}
	check["env"].AdditionalProperties = &jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
}
