package gauge

import (
	"encoding/json"
	"testing"
)

func FuzzScore(f *testing.F) {
	for _, seed := range []string{
		"fix it", "In `cart/total.go:12`, make Total() round to 2 places; keep the API, and run `go test ./...`.", "修复 src/app.py 中的错误。",
		"1. Ajoute un test\n2. See https://example.invalid/a?b\n```\nTraceback (most recent call last):\n```",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Parts(text)
		score := Score(text, DefaultWeights(), func(paths []string) []string { return paths })
		if _, err := json.Marshal(score); err != nil {
			t.Fatal(err)
		}
		for _, value := range Values(score.Dimensions) {
			if value < 0 || value > 1 {
				t.Fatalf("%+v", score)
			}
		}
	})
}
