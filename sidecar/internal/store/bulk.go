package store

import (
	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// bulkJSON reads a column as jsonValue does, in about half the time. It takes longer to
// learn a type, so it is only for long lists.
type bulkJSON[T any] struct{ value *T }

func (b bulkJSON[T]) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), b.value, jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false))
}
