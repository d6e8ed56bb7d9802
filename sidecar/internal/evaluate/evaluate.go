// Package evaluate scores a text against what a loop asked of it.
package evaluate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	schema "loopllm/shared-schema"
)

// MostWords is the length of the longest reasonable text.
const MostWords = 10_000

// Spec is what a text must meet. Each part that is given is judged.
type Spec struct {
	Criteria []string
	Patterns []string
	// JSON asks for an object even if no Fields are named.
	JSON   bool
	Fields []string
	// Either, if positive, asks for a reasonable length. MaxWords is at most MostWords.
	MinWords, MaxWords int
}

// Result is the score of the weakest part, and what each part found wanting.
type Result struct {
	Score        float64
	Parts        map[string]float64
	Deficiencies []string
}

// Add records one part's score.
func (r *Result) Add(part string, score float64, deficiencies ...string) {
	r.Parts[part] = score
	r.Score = min(r.Score, score)
	r.Deficiencies = append(r.Deficiencies, deficiencies...)
}

// Validate refuses a spec that no text could be judged by.
func (s Spec) Validate() error {
	for _, pattern := range s.Patterns {
		if _, err := compile(pattern); err != nil {
			return fmt.Errorf("required_patterns: %w", err)
		}
	}
	return nil
}

// Evaluate scores a text. With nothing asked, the score is 1.
func (s Spec) Evaluate(text string) Result {
	result := Result{Score: 1, Parts: map[string]float64{}, Deficiencies: []string{}}
	if len(s.Patterns) > 0 {
		share, missing := shareMet(s.Patterns, func(pattern string) string { return patternProblem(pattern, text) })
		result.Add(string(schema.EvaluatorRegex), share, missing...)
	}
	if s.JSON || len(s.Fields) > 0 {
		score, problems := scoreJSON(text, s.Fields)
		result.Add(string(schema.EvaluatorJSON), score, problems...)
	}
	if len(s.Criteria) > 0 {
		lower := strings.ToLower(text)
		share, missing := shareMet(s.Criteria, func(criterion string) string { return criterionProblem(criterion, lower) })
		result.Add(string(schema.EvaluatorCompleteness), share, missing...)
	}
	if s.MinWords > 0 || s.MaxWords > 0 {
		score, problems := scoreLength(text, s.MinWords, cmp.Or(s.MaxWords, MostWords))
		if s.MaxWords == 0 && score < 1 {
			score = 0.3 // the named evaluator's score is fixed
		}
		result.Add(string(schema.EvaluatorLength), score, problems...)
	}
	return result
}

func shareMet(demands []string, problem func(demand string) string) (float64, []string) {
	var problems []string
	for _, demand := range demands {
		if found := problem(demand); found != "" {
			problems = append(problems, found)
		}
	}
	return float64(len(demands)-len(problems)) / float64(max(1, len(demands))), problems
}

// These stop a pattern that backtracks without end. The stack has room for a group that repeats over the longest reasonable text.
const matchTimeout, matchStack = 500 * time.Millisecond, 2 << 20

// compile takes look-arounds and back-references, as Python's patterns do.
func compile(pattern string) (*regexp2.Regexp, error) {
	compiled, err := regexp2.Compile(strings.ReplaceAll(pattern, "(?P<", "(?<"), regexp2.IgnoreCase, regexp2.OptionMaxBacktrackingStackSize(matchStack))
	if err == nil {
		compiled.MatchTimeout = matchTimeout
	}
	return compiled, err
}

func patternProblem(pattern, text string) string {
	compiled, err := compile(pattern)
	if err != nil {
		return err.Error()
	}
	switch found, err := compiled.MatchString(text); {
	case err != nil:
		return fmt.Sprintf("The pattern %q took too much time or memory to match.", pattern)
	case !found:
		return fmt.Sprintf("The pattern %q was not found.", pattern)
	}
	return ""
}

func scoreJSON(text string, fields []string) (float64, []string) {
	const parses, isObject, hasFields = 0.2, 0.1, 0.7
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if fenced, ok := strings.CutPrefix(text, "```"); ok {
		text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(fenced, "json"), "JSON"), "```")
	}
	var value json.RawMessage
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return 0, []string{"The text is not JSON: " + err.Error() + "."}
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal(value, &object); err != nil || object == nil {
		return parses, []string{"The JSON is not an object."}
	}
	share, missing := shareMet(fields, func(field string) string {
		if _, present := object[field]; !present {
			return fmt.Sprintf("The field %q is missing.", field)
		}
		return ""
	})
	if len(missing) == 0 {
		return 1, nil
	}
	return parses + isObject + hasFields*share, missing
}

// scoreLength gives a share, so that the stopping policy sees a text that is nearing its limit.
func scoreLength(text string, minWords, maxWords int) (float64, []string) {
	const maxChars = 100_000
	switch words, chars := countWords(text), utf8.RuneCountInString(text); {
	case words < minWords:
		return float64(words) / float64(2*minWords), []string{fmt.Sprintf("The text is too short: %d words, where %d are needed.", words, minWords)}
	case words > maxWords:
		return float64(maxWords) / float64(2*words), []string{fmt.Sprintf("The text is too long: %d words, where %d are allowed.", words, maxWords)}
	case chars > maxChars:
		return maxChars / float64(2*chars), []string{fmt.Sprintf("The text is over %d characters.", maxChars)}
	}
	return 1, nil
}
