package refine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"loopllm/sidecar/internal/dag"
	"loopllm/sidecar/internal/memory"
)

const (
	idBytes, titleBytes, descriptionBytes = 64, 200, 8 << 10
	// maxOpenings bounds the work on a reply full of unclosed brackets.
	maxOpenings = 200
)

// withoutThinking drops the reasoning that some servers leave before an answer.
func withoutThinking(reply string) string {
	reply = strings.TrimSpace(strings.TrimPrefix(reply, "\ufeff"))
	for _, tag := range []string{"think>", "thinking>"} {
		// Some chat templates leave out the opening tag.
		if _, answer, closed := strings.Cut(reply, "\n</"+tag+"\n"); closed && !strings.Contains(reply, "<"+tag) {
			return strings.TrimSpace(answer)
		} else if strings.HasPrefix(reply, "<"+tag) {
			_, answer, _ = strings.Cut(reply, "</"+tag)
			return strings.TrimSpace(answer)
		}
	}
	return reply
}

// name is an id, which models also write as a number.
type name string

func (n *name) UnmarshalJSON(raw []byte) error {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		if _, err := strconv.ParseFloat(string(raw), 64); err != nil {
			return errors.New("an id must be a string")
		}
		text = string(raw)
	}
	*n = name(strings.TrimSpace(text))
	return nil
}

type proposedTask struct {
	ID                 name
	Title, Description string
	Dependencies       []name
	// DependsOn is the other usual name. To overlook it would lose the order in silence.
	DependsOn []name `json:"depends_on"`
}

// readTasks takes the last list of tasks in a reply, since a model corrects itself as it goes.
func readTasks(reply string) ([]Task, error) {
	list, err := lastList(withoutThinking(reply))
	if err != nil {
		return nil, err
	} else if len(list) > MaxTasks {
		return nil, fmt.Errorf("it has %d tasks, and the limit is %d", len(list), MaxTasks)
	}
	tasks := make([]Task, len(list))
	for i, raw := range list {
		if tasks[i], err = readTask(raw, i+1); err != nil {
			return nil, fmt.Errorf("task %d: %w", i+1, err)
		}
	}
	return ordered(tasks)
}

func lastList(reply string) (last []json.RawMessage, _ error) {
	problem := fmt.Errorf("it holds no JSON list of tasks: %q", memory.Keep(reply, 120))
	for i, tried := 0, 0; i < len(reply); i++ {
		if !opensJSON(reply[i:]) {
			continue
		} else if tried++; tried > maxOpenings {
			return nil, errors.New("it holds too many JSON values")
		}
		var value json.RawMessage
		if err := json.NewDecoder(strings.NewReader(reply[i:])).Decode(&value); err != nil {
			problem = fmt.Errorf("its JSON is broken: %w", err)
			continue
		}
		i += len(value) - 1
		if list := listIn(value); len(list) > 0 {
			last = list
		}
	}
	if last == nil {
		return nil, problem
	}
	return last, nil
}

// opensJSON is true at an object with a key, and at a list of objects.
func opensJSON(text string) bool {
	next := func() string { return strings.TrimLeft(text[1:], " \t\r\n") }
	return text[0] == '{' && strings.HasPrefix(next(), `"`) || text[0] == '[' && strings.HasPrefix(next(), "{")
}

func listIn(value json.RawMessage) []json.RawMessage {
	var object struct{ Tasks, Subtasks []json.RawMessage }
	if json.Unmarshal(value, &object) != nil {
		_ = json.Unmarshal(value, &object.Tasks) // any other value has no list
	}
	return append(object.Tasks, object.Subtasks...)
}

func readTask(raw json.RawMessage, number int) (Task, error) {
	var given proposedTask
	if err := json.Unmarshal(raw, &given); err != nil {
		return Task{}, errors.New("it must be an object with the strings id, title and description, and a list of dependencies")
	}
	title := strings.Join(strings.Fields(cmp.Or(strings.TrimSpace(given.Title), given.Description)), " ")
	task := Task{
		ID: cmp.Or(string(given.ID), strconv.Itoa(number)), Title: memory.Keep(title, titleBytes),
		Description: memory.Keep(cmp.Or(strings.TrimSpace(given.Description), title), descriptionBytes),
	}
	needs := slices.Concat(given.Dependencies, given.DependsOn)
	switch {
	case title == "":
		return task, errors.New("it has no title")
	case len(task.ID) > idBytes:
		return task, fmt.Errorf("its id is over %d bytes", idBytes)
	case len(needs) > 2*MaxTasks:
		return task, errors.New("it has more dependencies than there are tasks")
	}
	for _, need := range needs {
		task.Dependencies = append(task.Dependencies, string(need))
	}
	return task, nil
}

func ordered(tasks []Task) (sorted []Task, _ error) {
	nodes := make([]dag.Node, len(tasks))
	for i, task := range tasks {
		nodes[i] = dag.Node{ID: task.ID, Title: task.Title, Needs: task.Dependencies}
	}
	if err := dag.Resolve(nodes); err != nil {
		return nil, err
	}
	order, err := dag.Order(nodes)
	for _, i := range order {
		tasks[i].Dependencies = nodes[i].Needs
		sorted = append(sorted, tasks[i])
	}
	return sorted, err
}
