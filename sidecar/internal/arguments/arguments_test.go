package arguments_test

import (
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/arguments"
)

func TestNullLeavesAnOptionOutAtAnyDepth(t *testing.T) {
	args, err := arguments.Decoder[schema.PlanRegisterArgs]()([]byte(
		`{"goal": "g", "workspace": null, "tasks": [{"title": "a", "dependencies": null, "metadata": {"owner": null}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if _, kept := args.Tasks[0].Metadata["owner"]; !kept || args.Tasks[0].Title != "a" {
		t.Errorf("got %+v", args)
	}
}

func TestAnErrorNamesItsField(t *testing.T) {
	decode := arguments.Decoder[schema.PlanRegisterArgs]()
	for given, want := range map[string]string{
		`{"goal": "g", "tasks": [{"id": 1}]}`:      `tasks[].id: type: 1 has type "integer", want "string"`,
		`{"goal": "g", "tasks": [{"after": "a"}]}`: `tasks[]: unexpected additional properties ["after"]`,
		`{"goal": "g", "tasks": [null]}`:           `tasks[]: type: null has type "null", want "object"`,
		`{"goal": null, "tasks": []}`:              `required: missing properties: ["goal"]`,
	} {
		if _, err := decode([]byte(given)); err == nil || err.Error() != want {
			t.Errorf("%s gave %v", given, err)
		}
	}
}
