// Stopping prints how the stopping policy does on recorded and simulated loops,
// beside fixed caps. It drives the real loop code on a scratch store.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
)

func main() {
	data := flag.String("data", "", "replay the loops of this JSON Lines `FILE`, each with task_type, model_id and scores")
	shuffles := flag.Int("shuffles", 0, "also replay `N` random orders, of the whole and of samples")
	flag.Parse()
	ctx := context.Background()
	if *data != "" {
		if err := printReplay(ctx, *data, *shuffles); err != nil {
			log.Fatal(err)
		}
	}
	if err := printSimulation(ctx); err != nil {
		log.Fatal(err)
	}
}

// tunedOn is how many of the first recorded loops the policy's constants were chosen on.
const tunedOn = 3000

func printReplay(ctx context.Context, file string, shuffles int) error {
	tasks, err := readTasks(file)
	if err != nil {
		return err
	}
	whole := capped(tasks, 1, 10)
	fmt.Println("| Policy | Solved | Steps | Solves kept | Steps used |\n|---|--:|--:|--:|--:|")
	row := func(name string, got, whole outcome) {
		fmt.Printf("| %s | %d | %d | %.1f%% | %.1f%% |\n", name, got.solved, got.steps, got.solvesKept(whole), got.stepsUsed(whole))
	}
	row("Plain threshold, up to step 10", whole, whole)
	for _, limit := range []int{8, 6, 5, 4, 3} {
		row(fmt.Sprint("Fixed cap of ", limit), capped(tasks, 1, limit), whole)
	}
	for _, variant := range []struct {
		name       string
		tasks      []task
		costWeight *float64
	}{
		{"Learned", tasks, nil},
		{"Learned, `cost_weight` 0.25", tasks, new(0.25)},
		{"Learned, `cost_weight` 0.75", tasks, new(0.75)},
		{fmt.Sprintf("Learned, the first %d loops", tunedOn), tasks[:min(tunedOn, len(tasks))], nil},
		{"Learned, the rest from an empty store", tasks[min(tunedOn, len(tasks)):], nil},
	} {
		got, err := learned(ctx, settings{1, variant.costWeight}, nil, variant.tasks)
		if err != nil {
			return err
		}
		row(variant.name, got, capped(variant.tasks, 1, 10))
	}
	fmt.Println()
	return printShuffles(ctx, tasks, shuffles)
}

func printShuffles(ctx context.Context, tasks []task, shuffles int) error {
	if shuffles < 1 {
		return nil
	}
	fmt.Println("| Loops, in random order | Solves kept: least, median, most | Steps used: least, median, most |\n|--:|--:|--:|")
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{len(tasks), len(tasks) / 2, len(tasks) / 6} {
		var kept, used []float64
		for range shuffles {
			random.Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
			got, err := learned(ctx, settings{threshold: 1}, nil, tasks[:size])
			if err != nil {
				return err
			}
			whole := capped(tasks[:size], 1, 10)
			kept, used = append(kept, got.solvesKept(whole)), append(used, got.stepsUsed(whole))
		}
		fmt.Printf("| %d | %s | %s |\n", size, spread(kept), spread(used))
	}
	fmt.Println()
	return nil
}

func spread(shares []float64) string {
	slices.Sort(shares)
	return fmt.Sprintf("%.1f%%, %.1f%%, %.1f%%", shares[0], shares[len(shares)/2], shares[len(shares)-1])
}

func printSimulation(ctx context.Context) error {
	fmt.Println("| Tasks | Plain threshold | Cap of 6 | Cap of 3 | Learned | Learned, after a bad history |\n|---|--:|--:|--:|--:|--:|")
	for _, kind := range kinds() {
		tasks := kind.simulate(1000)
		results := []outcome{capped(tasks, bar, 10), capped(tasks, bar, 6), capped(tasks, bar, 3)}
		for _, history := range [][]task{nil, badHistory()} {
			got, err := learned(ctx, settings{threshold: bar}, history, tasks)
			if err != nil {
				return err
			}
			results = append(results, got)
		}
		fmt.Printf("| %s |", kind.name)
		for _, got := range results {
			fmt.Printf(" %.1f%% in %.1f |", 100*float64(got.solved)/float64(len(tasks)), float64(got.steps)/float64(len(tasks)))
		}
		fmt.Println()
	}
	return nil
}
