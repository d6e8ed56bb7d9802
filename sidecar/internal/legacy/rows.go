package legacy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
)

const labelBytes = 100

// errKept is how a write says that this store has something better of its own.
var errKept = errors.New("kept our own")

// table is one kind of row. An error from read means that the row is damaged.
type table struct {
	name   string
	counts *schema.MigratedRows
	read   func(row map[string]any) (item, error)
}

// item is a sound row.
type item struct {
	// name is the same in every copy of the old store.
	name string
	// version is set for what the Python tool rewrites, and sorts later each time.
	version string
	write   func(context.Context) error
}

func (m *migration) take(ctx context.Context, from table, row map[string]any) error {
	sound, err := from.read(row)
	if err != nil {
		from.counts.Damaged++
		from.counts.Damage = cmp.Or(from.counts.Damage, memory.Keep(err.Error(), 2*labelBytes))
		return nil
	}
	if before, err := m.into.Imported(ctx, sound.name); err != nil {
		return err
	} else if before != nil && *before >= sound.version {
		from.counts.Known++
		return nil
	}
	if err := sound.write(ctx); errors.Is(err, errKept) {
		from.counts.Kept++
		return nil
	} else if err != nil {
		return err
	}
	from.counts.Imported++
	return m.into.Mark(ctx, sound.name, sound.version)
}

// reading gives convert a row whose columns have the types that it expects.
func reading[Row any](convert func(Row) (item, error)) func(map[string]any) (item, error) {
	return func(columns map[string]any) (item, error) {
		var row Row
		text, err := json.Marshal(columns)
		if err == nil {
			err = json.Unmarshal(text, &row)
		}
		if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is {
			return item{}, fmt.Errorf("%s holds a value of the wrong type", mistyped.Field)
		} else if err != nil {
			return item{}, err
		}
		return convert(row)
	}
}

// embedded is a column of JSON text. An empty one is the zero value.
type embedded[T any] struct{ value T }

func (e *embedded[T]) UnmarshalJSON(quoted []byte) error {
	var text string
	if err := json.Unmarshal(quoted, &text); err != nil || text == "" {
		return err
	} else if !json.Valid([]byte(text)) {
		return errors.New("its JSON is not valid")
	}
	return json.Unmarshal([]byte(text), &e.value)
}

// fingerprint names a thing by its facts, and gives none of them away.
func fingerprint(facts ...any) string {
	text, _ := json.Marshal(facts) // they came from JSON
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// moment reads an ISO 8601 time, which is UTC if it does not say.
func moment(text string) (time.Time, error) {
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return at.UTC(), nil
		}
	}
	return time.Time{}, errors.New("its time cannot be read")
}

func timestamp(text string) (string, error) {
	at, err := moment(text)
	return store.Timestamp(at), err
}

// version is a time that sorts as text, to the microsecond that the Python tool writes.
func version(text string) (string, error) {
	at, err := moment(text)
	return at.Format("2006-01-02T15:04:05.000000"), err
}

func label(text, otherwise string) string {
	return cmp.Or(memory.Keep(strings.TrimSpace(text), labelBytes), otherwise)
}

func fractions(values ...float64) error {
	for _, value := range values {
		if value < 0 || value > 1 {
			return fmt.Errorf("the score %g is not between 0 and 1", value)
		}
	}
	return nil
}
