package refine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/llm"
)

// scripted gives its replies in order, and fails once they run out.
type scripted struct {
	replies []string
	asked   []llm.Prompt
}

var errSilent = errors.New("no reply is left")

func (s *scripted) Complete(_ context.Context, prompt llm.Prompt) (llm.Reply, error) {
	if s.asked = append(s.asked, prompt); len(s.asked) > len(s.replies) {
		return llm.Reply{}, errSilent
	}
	return llm.Reply{Text: s.replies[len(s.asked)-1]}, nil
}

const twoTasks = `{"tasks": [{"id": "b", "title": "Body", "dependencies": ["a"]}, {"id": "a", "title": "Outline", "description": "List the points."}]}`

func TestSplitReadsAnswersAsModelsWriteThem(t *testing.T) {
	for reply, want := range map[string]string{
		twoTasks: "a[] b[a]",
		"\ufeffSure [1] {here}:\r\n```json\r\n" + twoTasks + "\r\n```\r\nAny {\"more\": 1}?":                      "a[] b[a]",
		`<think>[{"title": "Draft"}]</think>` + twoTasks:                                                          "a[] b[a]",
		`[{"title": "Draft"}] No, rather: ` + twoTasks:                                                            "a[] b[a]",
		`[{"id": 1, "title": "A", "dependencies": null}, {"id": 2, "title": "B", "depends_on": [1, "1"]}]`:        "1[] 2[1]",
		`{"Subtasks": [{"title": "Second", "dependencies": ["first"]}, {"description": "First", "extra": true}]}`: "2[] 1[2]",
	} {
		tasks, err := Split(t.Context(), &scripted{replies: []string{reply}}, "Write an essay")
		var got []string
		for _, task := range tasks {
			got = append(got, fmt.Sprint(task.ID, task.Dependencies))
			if task.Title == "" || task.Description == "" {
				t.Errorf("%q: incomplete task %+v", reply, task)
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, %v; want %s", reply, got, err, want)
		}
	}
}

func TestAnUnusableSplitIsRetriedOnceAndThenNamed(t *testing.T) {
	for reply, cause := range map[string]string{
		"I would start with an outline.": "no JSON list",
		`{"tasks": []}`:                  "no JSON list",
		"<think>" + twoTasks:             "no JSON list",
		twoTasks[:70]:                    "JSON is broken",
		`{"tasks": ["Outline"]}`:         "task 1: it must be an object",
		`[{"id": "a"}]`:                  "task 1: it has no title",
		`[{"id": "a", "title": "A"}, {"id": "a", "title": "B"}]`:                                               `"a" is repeated`,
		`[{"id": "a", "title": "A", "dependencies": ["z"]}]`:                                                   `unknown dependency "z"`,
		`[{"id": "a", "title": "A", "dependencies": ["b"]}, {"id": "b", "title": "B", "dependencies": ["a"]}]`: "cycle",
		"[" + strings.Repeat(`{"title": "A"},`, MaxTasks) + `{"title": "A"}]`:                                  "the limit is 20",
		strings.Repeat(`{"a": `, 1000):                                                                         "too many JSON values",
	} {
		model := &scripted{replies: []string{reply, reply, twoTasks}}
		if _, err := Split(t.Context(), model, "Write an essay"); !errors.Is(err, ErrBadSplit) || !strings.Contains(err.Error(), cause) || len(model.asked) != 2 {
			t.Errorf("%.60q: %v after %d calls; want %q", reply, err, len(model.asked), cause)
		}
		model = &scripted{replies: []string{reply, twoTasks}}
		if tasks, err := Split(t.Context(), model, "Write an essay"); len(tasks) != 2 || !strings.Contains(model.asked[1].User, cause) {
			t.Errorf("%.60q: the retry gave %v, %v, and was told %q", reply, tasks, err, model.asked[1].User)
		}
	}
}

func TestSplitSendsNoSecretAndPassesTheModelsErrorOn(t *testing.T) {
	model, token := &scripted{}, "ghp_"+strings.Repeat("aB3d", 9)
	if _, err := Split(t.Context(), model, "Deploy with "+token); !errors.Is(err, errSilent) || len(model.asked) != 1 || strings.Contains(model.asked[0].User, token) {
		t.Errorf("%v, after %+v", err, model.asked)
	}
}

func TestAnyGraphComesBackWholeAndInOrderOrIsRefused(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		given := make([]Task, 1+dice.IntN(MaxTasks))
		for i := range given {
			given[i] = Task{ID: fmt.Sprint("t", i), Title: `A "title" with [{ in it`}
			for range min(i, dice.IntN(3)) {
				given[i].Dependencies = append(given[i].Dependencies, fmt.Sprint("t", dice.IntN(i)))
			}
		}
		dice.Shuffle(len(given), func(i, j int) { given[i], given[j] = given[j], given[i] })
		text, _ := json.Marshal(map[string]any{"tasks": given})
		tasks, err := readTasks("Here [it] is: " + string(text) + " {done}")
		if err != nil || len(tasks) != len(given) {
			t.Fatalf("%s: %v, %v", text, tasks, err)
		}
		var seen []string
		for _, task := range tasks {
			for _, need := range given[slices.IndexFunc(given, func(g Task) bool { return g.ID == task.ID })].Dependencies {
				if !slices.Contains(seen, need) || !slices.Contains(task.Dependencies, need) {
					t.Fatalf("%s: %s lost or precedes %s", text, task.ID, need)
				}
			}
			seen = append(seen, task.ID)
		}
		if cut, err := readTasks(string(text[:dice.IntN(len(text)-1)])); err == nil {
			t.Fatalf("a cut answer gave %v", cut)
		}
	}
}
