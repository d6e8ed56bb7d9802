package prompt_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func TestAnAnswerClosesTheQuestionsThatItCovers(t *testing.T) {
	ws := plainFolder(t)
	session := testkit.Must(prompt.StartElicitation(t.Context(), ws, vague, new(7)))
	if len(session.Pending) != 5 {
		t.Fatalf("got %+v", session)
	}
	const answer = `parse("") in dates.py crashes with ValueError when the text is empty; it should return None. The test test_empty must pass.`
	if session = testkit.Must(prompt.Answer(t.Context(), ws.Store, session.SessionID, answer)); !session.IsComplete || session.Question != nil {
		t.Errorf("got %+v", session)
	}
	if _, err := prompt.Answer(t.Context(), ws.Store, session.SessionID, "more"); err == nil {
		t.Error("answered no question")
	}
	spec := testkit.Must(prompt.Finish(t.Context(), ws.Store, session.SessionID))
	if !strings.HasPrefix(spec.RefinedPrompt, vague) || testkit.Must(prompt.Score(t.Context(), ws, spec.RefinedPrompt)).Route != schema.RouteRefine {
		t.Errorf("got %+v", spec)
	}
}

func TestASeedRepeatsTheDraws(t *testing.T) {
	ws := plainFolder(t)
	draw := func(seed string) []schema.OpenQuestion {
		t.Setenv("LOOPLLM_SEED", seed)
		return testkit.Must(prompt.Questions(t.Context(), ws, vague, nil))
	}
	if first := draw("1"); !reflect.DeepEqual(first, draw("1")) || reflect.DeepEqual(first, draw("2")) {
		t.Errorf("got %+v", first)
	}
}

func TestQuestionsLearnFromTheNextLoopInTheirFolder(t *testing.T) {
	t.Setenv("LOOPLLM_PROJECT", "one store")
	finder := workspace.NewFinderAt(t.TempDir())
	defer finder.Close()
	ws, elsewhere := testkit.Must(finder.Open(t.Context(), t.TempDir())), testkit.Must(finder.Open(t.Context(), t.TempDir()))
	runLoop := func(ws *workspace.Workspace, output string) {
		id := testkit.Must(loop.Start(t.Context(), ws, schema.LoopStartArgs{Goal: "Name a bird", EvaluatorType: schema.EvaluatorRegex, RequiredPatterns: []string{"heron"}})).SessionID
		if output != "" {
			testkit.Must(loop.Step(t.Context(), finder, schema.LoopStepArgs{SessionID: id, StepOutput: output}, verify.Request{}))
		}
		testkit.Must(loop.End(t.Context(), finder, schema.LoopEndArgs{SessionID: id}))
	}
	ask := func(kind schema.QuestionType) {
		id := testkit.Must(prompt.StartElicitation(t.Context(), ws, vague, new(7))).SessionID
		testkit.Must(prompt.AnswerAll(t.Context(), ws.Store, id, map[schema.QuestionType]string{kind: "an answer"}))
		testkit.Must(prompt.Finish(t.Context(), ws.Store, id))
		testkit.Must(prompt.Finish(t.Context(), ws.Store, id))
	}

	runLoop(ws, "an otter")
	for range 12 {
		ask(schema.AskExamples)
		runLoop(elsewhere, "an otter")
		runLoop(ws, "")
		runLoop(ws, "a heron")
		ask(schema.AskScope)
		runLoop(ws, "an otter")
	}
	ask(schema.AskFormat)
	want := []schema.QuestionEffect{
		{QuestionType: schema.AskExamples, AskedCount: 12, PositiveImpact: 12, Effectiveness: 0.875},
		{QuestionType: schema.AskFormat, AskedCount: 1, Effectiveness: 0.5},
		{QuestionType: schema.AskScope, AskedCount: 12, NegativeImpact: 12, Effectiveness: 0.125},
	}
	for range 2 {
		if got := testkit.Must(prompt.QuestionEffects(t.Context(), ws.Store)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v", got)
		}
	}
	t.Setenv("LOOPLLM_SEED", "1")
	for _, question := range testkit.Must(prompt.Questions(t.Context(), ws, vague, new(3))) {
		if question.QuestionType == schema.AskScope {
			t.Errorf("still asks %+v", question)
		}
	}
}

func TestASessionThatNoLoopFollowsInTimeTeachesNothing(t *testing.T) {
	finder := workspace.NewFinderAt(t.TempDir())
	defer finder.Close()
	ws := testkit.Must(finder.Open(t.Context(), t.TempDir()))
	id := testkit.Must(prompt.StartElicitation(t.Context(), ws, vague, nil)).SessionID
	testkit.Must(prompt.Answer(t.Context(), ws.Store, id, "an answer"))
	testkit.Must(prompt.Finish(t.Context(), ws.Store, id))
	testkit.Must(0, ws.Store.SettleElicitations(t.Context(), -time.Second))

	id = testkit.Must(loop.Start(t.Context(), ws, schema.LoopStartArgs{Goal: "Name a bird"})).SessionID
	testkit.Must(loop.Step(t.Context(), finder, schema.LoopStepArgs{SessionID: id, StepOutput: "a heron"}, verify.Request{}))
	testkit.Must(loop.End(t.Context(), finder, schema.LoopEndArgs{SessionID: id}))
	if got := testkit.Must(prompt.QuestionEffects(t.Context(), ws.Store)); len(got) != 1 || got[0].PositiveImpact+got[0].NegativeImpact != 0 {
		t.Errorf("got %+v", got)
	}
}
