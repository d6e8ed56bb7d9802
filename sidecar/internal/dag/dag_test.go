package dag

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestFaultsAreNamed(t *testing.T) {
	for want, nodes := range map[string][]Node{
		`node 2 has no id`:                        {{ID: "a"}, {}},
		`"a" is repeated`:                         {{ID: "a"}, {ID: "b"}, {ID: "a"}},
		`node "b" has the unknown dependency "x"`: {{ID: "a"}, {ID: "b", Needs: []string{"a", "x"}}},
		`cycle: "a" -> "a"`:                       {{ID: "a", Needs: []string{"a"}}},
		`cycle: "b" -> "c" -> "b"`:                {{ID: "a", Needs: []string{"b"}}, {ID: "b", Needs: []string{"c"}}, {ID: "c", Needs: []string{"b"}}},
	} {
		if _, err := Order(nodes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALongCycleGivesAShortError(t *testing.T) {
	nodes := make([]Node, 100_000)
	for i := range nodes {
		nodes[i] = Node{ID: strconv.Itoa(i), Needs: []string{strconv.Itoa((i + 1) % len(nodes))}}
	}
	if _, err := Order(nodes); err == nil || len(err.Error()) > 200 || !strings.Contains(err.Error(), "99988 more") {
		t.Fatal(err)
	}
}

func TestRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 500 {
		nodes := make([]Node, 2+random.IntN(30))
		for i := range nodes {
			nodes[i].ID = strconv.Itoa(i)
			for range min(i, 1+random.IntN(3)) {
				nodes[i].Needs = append(nodes[i].Needs, strconv.Itoa(random.IntN(i)))
			}
		}
		if order, err := Order(nodes); err != nil || len(order) != len(nodes) || !slices.IsSorted(order) {
			t.Fatalf("nodes that were in order moved: %v, %v", order, err)
		}

		random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
		order, err := Order(nodes)
		done := map[string]bool{}
		for _, i := range order {
			if slices.ContainsFunc(nodes[i].Needs, func(need string) bool { return !done[need] }) {
				t.Fatalf("%v came too early in %v", nodes[i], order)
			}
			done[nodes[i].ID] = true
		}
		if err != nil || len(done) != len(nodes) || len(order) != len(nodes) {
			t.Fatalf("%d of %d nodes were placed: %v", len(done), len(nodes), err)
		}

		// Every node leads to "0", so any dependency of its own closes a cycle.
		root := slices.IndexFunc(nodes, func(n Node) bool { return n.ID == "0" })
		nodes[root].Needs = []string{nodes[random.IntN(len(nodes))].ID}
		if _, err := Order(nodes); err == nil || !strings.Contains(err.Error(), "cycle") {
			t.Fatalf("a cycle went unseen: %v", err)
		}
	}
}
