//go:build unix

package loop_test

import (
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/evaluate"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
)

func TestEachLimitIsExact(t *testing.T) {
	s := outsideRepository(t)
	start := func(args schema.LoopStartArgs) error {
		_, err := loop.Start(t.Context(), s.ws, args)
		return err
	}
	for name, try := range map[string]func(over int) error{
		"64 KiB": func(over int) error { return start(schema.LoopStartArgs{Goal: strings.Repeat("a", 64<<10+over)}) },
		"50 items": func(over int) error {
			return start(schema.LoopStartArgs{Goal: "a", RequiredFields: slices.Repeat([]string{"a"}, 50+over)})
		},
		"1 MiB": func(over int) error {
			s.start(schema.LoopStartArgs{})
			_, err := s.tryStep(schema.LoopStepArgs{StepOutput: strings.Repeat("a", 1<<20-1+over), Note: "a"})
			return err
		},
	} {
		if at, past := try(0), try(1); at != nil || past == nil || !strings.Contains(past.Error(), name) {
			t.Errorf("%s: got %v, then %v", name, at, past)
		}
	}
}

func TestAFaultThatTheCallerFoundTooIsNamedOnce(t *testing.T) {
	text := strings.Repeat("cache ", evaluate.MostWords+1)
	found := evaluate.Spec{MaxWords: evaluate.MostWords}.Evaluate(text)
	drafts := testkit.Must(loop.NewDrafts("", schema.LoopStartArgs{Goal: "cache"}))
	if got := testkit.Must(drafts.Step(t.Context(), text, found, verify.Critic{})).Deficiencies; len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestALowScoreAloneIsNamedInTheGuidance(t *testing.T) {
	s := outsideRepository(t)
	s.start(schema.LoopStartArgs{})
	if got := testkit.Must(s.tryStep(schema.LoopStepArgs{Score: new(0.4)})).Guidance; !strings.Contains(got, "under quality_threshold") {
		t.Errorf("got %q", got)
	}
}
