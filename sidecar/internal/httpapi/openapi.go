package httpapi

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	schema "loopllm/shared-schema"
)

type object = map[string]any

// wireType is a type of shared-schema, whose JSON Schema is read only for the document.
type wireType struct {
	name   string
	schema func() json.RawMessage
}

func wireTypeOf[T any]() wireType { return wireType{reflect.TypeFor[T]().Name(), schema.Of[T]} }

type parameter object

func inPath(name string) parameter {
	return parameter{"name": name, "in": "path", "required": true, "schema": object{"type": "string"}}
}

func inQuery(name, kind string) parameter {
	return parameter{"name": name, "in": "query", "schema": object{"type": kind}}
}

func openAPIRoute() route {
	return route{
		method: http.MethodGet, path: "/openapi.json", summary: "Describe these routes.",
		gives: wireType{"OpenAPI", func() json.RawMessage { return json.RawMessage(`{"type": "object"}`) }},
		run:   func(s *server, _ *http.Request, _ []byte) (any, error) { return document(s.exposed), nil },
	}
}

func document(exposed bool) object {
	paths, schemas := object{}, object{}
	content := func(of wireType) object {
		schemas[of.name] = of.schema()
		return object{"application/json": object{"schema": object{"$ref": "#/components/schemas/" + of.name}}}
	}
	for _, each := range routes() {
		wantsToken := exposed || !each.isOpen
		responses := object{"200": object{"description": "The result.", "content": content(each.gives)}}
		for status, meaning := range refusals(each, wantsToken) {
			responses[strconv.Itoa(status)] = object{"description": meaning, "content": content(wireTypeOf[schema.ErrorReport]())}
		}
		name := strings.NewReplacer("/{plan_id}", "_by_id", "/", "_", ".", "_").Replace(each.path[1:])
		operation := object{"operationId": name, "summary": each.summary, "responses": responses, "security": []object{}}
		if wantsToken {
			operation["security"] = []object{{"token": []string{}}}
		}
		if each.takes.name != "" {
			operation["requestBody"] = object{"required": true, "content": content(each.takes)}
		}
		if len(each.parameters) > 0 {
			operation["parameters"] = each.parameters
		}
		paths[each.path] = object{strings.ToLower(each.method): operation}
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": "PromptLoop", "version": schema.Version}, "paths": paths,
		"components": object{"schemas": schemas, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}
}

// refusals are the errors that a route can give.
func refusals(of route, wantsToken bool) map[int]string {
	meanings := map[int]string{http.StatusForbidden: "The Host or Origin header is foreign."}
	if wantsToken {
		meanings[http.StatusUnauthorized] = "The token is missing or wrong."
	}
	if of.takes.name != "" {
		meanings[http.StatusBadRequest] = "The body is not JSON."
		meanings[http.StatusRequestTimeout] = "The body came too slowly."
		meanings[http.StatusRequestEntityTooLarge] = "The body is too long."
	}
	if of.takes.name != "" || len(of.parameters) > 0 {
		meanings[http.StatusUnprocessableEntity] = "The arguments are wrong, or do not fit the state of the loop or plan."
		meanings[http.StatusServiceUnavailable] = "The server is shutting down."
	}
	if !of.isOpen {
		meanings[http.StatusNotFound] = "An id names no loop, plan or task."
		meanings[http.StatusInternalServerError] = "The store, git or the disk failed."
	}
	return meanings
}
