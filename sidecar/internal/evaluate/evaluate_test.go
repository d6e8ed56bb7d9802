package evaluate_test

import (
	"math"
	"runtime"
	"strings"
	"testing"

	"loopllm/sidecar/internal/evaluate"
)

func TestScores(t *testing.T) {
	for name, test := range map[string]struct {
		spec evaluate.Spec
		text string
		want float64
	}{
		"patterns ignore case":  {evaluate.Spec{Patterns: []string{"TOTAL", `\d+`}}, "the total", 0.5},
		"python syntax":         {evaluate.Spec{Patterns: []string{`(?P<w>\w+)(?=!)`, `(é)\1`}}, "éé!", 1},
		"endless backtracking":  {evaluate.Spec{Patterns: []string{`^(a+)+$`}}, strings.Repeat("a", 60) + "b", 0},
		"a long repeat":         {evaluate.Spec{Patterns: []string{`^(\w+\s)*$`}}, strings.Repeat("word ", 10_000), 1},
		"not json":              {evaluate.Spec{JSON: true}, "{", 0},
		"not an object":         {evaluate.Spec{JSON: true}, "null", 0.2},
		"half the fields":       {evaluate.Spec{Fields: []string{"a", "b"}}, `{"a": null}`, 0.65},
		"fenced json":           {evaluate.Spec{Fields: []string{"a"}}, "```json\n{\"a\": 1}\n```\n", 1},
		"half the criteria":     {evaluate.Spec{Criteria: []string{"explain the Cache", "list known limits"}}, "The cache is warm", 0.5},
		"a Chinese criterion":   {evaluate.Spec{Criteria: []string{"解释缓存的工作原理", "列出已知的限制"}}, "缓存的原理是保留最近的结果。", 0.5},
		"a Japanese criterion":  {evaluate.Spec{Criteria: []string{"キャッシュについて説明してください"}}, "キャッシュは結果を保持します。", 1},
		"json as it is saved":   {evaluate.Spec{Fields: []string{"a"}}, "\ufeff```JSON\r\n{\"a\": 1}\r\n```\r\n", 1},
		"only short words":      {evaluate.Spec{Criteria: []string{"an API"}}, "nothing", 0},
		"too short":             {evaluate.Spec{MinWords: 5}, "one two", 0.3},
		"too long":              {evaluate.Spec{MinWords: 5}, strings.Repeat("a ", 10_001), 0.3},
		"nearing a limit":       {evaluate.Spec{MaxWords: 2}, "one two three four", 0.25},
		"Chinese has words":     {evaluate.Spec{MinWords: 5}, "缓存会保留最近的结果。", 1},
		"the weakest decides":   {evaluate.Spec{Patterns: []string{"x"}, JSON: true, MinWords: 1}, `{"a": 1}`, 0},
		"every part is content": {evaluate.Spec{Patterns: []string{"a"}, JSON: true, MinWords: 1}, `{"a": 1}`, 1},
	} {
		got := test.spec.Evaluate(test.text)
		if math.Abs(got.Score-test.want) > 1e-9 || (len(got.Deficiencies) == 0) != (test.want == 1) {
			t.Errorf("%s: got %+v, want %v", name, got, test.want)
		}
	}
}

func TestABadPatternIsRefused(t *testing.T) {
	if err := (evaluate.Spec{Patterns: []string{"(open"}}).Validate(); err == nil || !strings.Contains(err.Error(), "(open") {
		t.Errorf("got %v", err)
	}
}

func TestAnUnmetCriterionNamesTheWordsThatAreMissing(t *testing.T) {
	got := evaluate.Spec{Criteria: []string{"Draft the release notes"}}.Evaluate("Notes: two new helpers")
	if len(got.Deficiencies) != 1 || !strings.Contains(got.Deficiencies[0], `lacks "draft, release"`) {
		t.Errorf("got %q", got.Deficiencies)
	}
}

func TestAPatternTakesBoundedMemory(t *testing.T) {
	var before, after runtime.MemStats
	text := strings.Repeat("a", 1<<20) + "!"
	runtime.ReadMemStats(&before)
	got := evaluate.Spec{Patterns: []string{`^((((a)|b)|c)|(d))*$`}}.Evaluate(text)
	if runtime.ReadMemStats(&after); got.Score != 0 || after.TotalAlloc-before.TotalAlloc > 150<<20 {
		t.Errorf("got %+v with %d MiB", got, (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}
