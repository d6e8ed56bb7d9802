package critic

import (
	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
)

// Bounds on what a model's answer adds to a verdict.
const (
	maxDeficiencies = 5
	maxDeficiency   = 200
	maxFeedback     = 600
)

// clean makes untrusted text one printable line of at most limit bytes, without secrets.
func clean(text string, limit int) string { return plain.Line(sanitise(text), limit) }

func cleanDeficiencies(given []string) []string {
	kept := []string{}
	for _, deficiency := range given {
		if deficiency = clean(deficiency, maxDeficiency); deficiency != "" && len(kept) < maxDeficiencies {
			kept = append(kept, deficiency)
		}
	}
	return kept
}

// Veto is another reader's veto, bounded as a model's answer is.
func Veto(reader, feedback string, deficiencies []string) schema.Critique {
	return schema.Critique{
		Model: clean(reader, maxDeficiency), Veto: true, Feedback: clean(feedback, maxFeedback), Deficiencies: cleanDeficiencies(deficiencies),
	}
}
