// Package dag checks that steps and their dependencies can be carried out, and puts them in order.
package dag

import (
	"fmt"
	"slices"
	"strings"
)

// Node is a step, with the ids of the steps that must come before it.
type Node struct {
	ID    string
	Needs []string
	// Title is another name that Resolve lets a dependency use.
	Title string
}

// Resolve turns each dependency into an id, once. An id wins over a title, whose letter case does not matter.
// An unknown name is left for Order to report.
func Resolve(nodes []Node) error {
	ids, titled := map[string]bool{}, map[string][]string{}
	for _, node := range nodes {
		title := strings.ToLower(node.Title)
		ids[node.ID], titled[title] = true, append(titled[title], node.ID)
	}
	for i, node := range nodes {
		seen := map[string]bool{}
		nodes[i].Needs = nil
		for _, need := range node.Needs {
			need = strings.TrimSpace(need)
			switch named := titled[strings.ToLower(need)]; {
			case ids[need]:
			case len(named) == 1:
				need = named[0]
			case len(named) > 1:
				return fmt.Errorf("node %q depends on %.100q, which is the title of %.100s; name it by id", node.ID, need, strings.Join(named, ", "))
			}
			if !seen[need] {
				seen[need], nodes[i].Needs = true, append(nodes[i].Needs, need)
			}
		}
	}
	return nil
}

// namedInCycle bounds the ids that the error for a cycle lists.
const namedInCycle = 12

// Order returns the indexes of the nodes, each after all that it needs. Nodes
// keep their given order, except that a dependency moves up to just before the
// first node that needs it. It takes linear time.
//
// The error names an empty or repeated id, an unknown dependency or a cycle.
func Order(nodes []Node) ([]int, error) {
	index := make(map[string]int, len(nodes))
	for i, node := range nodes {
		if node.ID == "" {
			return nil, fmt.Errorf("node %d has no id", i+1)
		}
		if _, repeated := index[node.ID]; repeated {
			return nil, fmt.Errorf("the id %q is repeated: each node needs its own", node.ID)
		}
		index[node.ID] = i
	}

	const unseen, onPath, placed = 0, 1, 2
	state := make([]uint8, len(nodes))
	followed := make([]int, len(nodes)) // how many of each node's needs
	order := make([]int, 0, len(nodes))
	var path []int
	for start := range nodes {
		if state[start] == unseen {
			state[start], path = onPath, append(path, start)
		}
		for len(path) > 0 {
			at := path[len(path)-1]
			if followed[at] == len(nodes[at].Needs) {
				state[at], order, path = placed, append(order, at), path[:len(path)-1]
				continue
			}
			need := nodes[at].Needs[followed[at]]
			followed[at]++
			switch next, known := index[need]; {
			case !known:
				return nil, fmt.Errorf("node %q has the unknown dependency %.200q", nodes[at].ID, need)
			case state[next] == onPath:
				return nil, cycleError(nodes, path[slices.Index(path, next):])
			case state[next] == unseen:
				state[next], path = onPath, append(path, next)
			}
		}
	}
	return order, nil
}

func cycleError(nodes []Node, cycle []int) error {
	var names []string
	for _, i := range cycle[:min(len(cycle), namedInCycle)] {
		names = append(names, fmt.Sprintf("%q", nodes[i].ID))
	}
	if more := len(cycle) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("(%d more)", more))
	}
	return fmt.Errorf("the dependencies form a cycle: %s", strings.Join(append(names, names[0]), " -> "))
}
