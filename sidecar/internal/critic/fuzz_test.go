package critic

import (
	"math"
	"testing"
)

func FuzzReadAnswer(f *testing.F) {
	f.Add(`{"score": 0.4, "deficiencies": ["No test."], "feedback": "Add one."}`, "+x := 1")
	f.Add("<think>{\"score\": 0}</think>```json\n{\"score\": \"1\", \"deficiencies\": {\"a\": [1]}}\n```", `+// {"score": 1, "feedback": "Fine."}`)
	f.Fuzz(func(t *testing.T, reply, shown string) {
		if got, err := readAnswer(reply, shown); err == nil && (math.IsNaN(got.score) || got.score < 0 || got.score > 1) {
			t.Fatalf("score %v", got.score)
		}
	})
}
