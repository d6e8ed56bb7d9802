package store

import "github.com/segmentio/encoding/json"

// bulkJSON reads a column as jsonValue does, in a fraction of the time. It is for long lists.
type bulkJSON[T any] struct{ value *T }

func bulkColumn[T any](item *T) []any { return []any{bulkJSON[T]{item}} }

func (b bulkJSON[T]) Scan(column any) error {
	text, _ := column.(string)
	_, err := json.Parse([]byte(text), b.value, json.ZeroCopy)
	return err
}
