package main

import (
	"math"
	"math/rand/v2"
	"slices"
)

// bar is the default quality threshold.
const bar = 0.8

// kind is a family of steadily improving tasks. Each starts from 0 to 0.5 and,
// but for its noise, gets to the bar at a step from earliest to latest.
type kind struct {
	name             string
	earliest, latest float64
	noise            float64
	// tiring is what each gain keeps of the one before.
	tiring float64
}

func kinds() []kind {
	return []kind{
		{"Steady", 2, 10, 0, 1},
		{"Diminishing gains", 3, 8, 0.01, 0.75},
		{"Noisy", 2, 7, 0.1, 1},
		{"Slow and noisy", 7, 8.5, 0.05, 1},
	}
}

// simulate gives scores of two decimals, so that equal ones happen by chance.
func (k kind) simulate(count int) []task {
	random, tasks := rand.New(rand.NewPCG(3, 4)), make([]task, count)
	for i := range tasks {
		start, arrival := random.Float64()/2, k.earliest+random.Float64()*(k.latest-k.earliest)
		tasks[i] = task{TaskType: "simulated", ModelID: "model"}
		for step := range 10 {
			score := start + (bar-start)*k.progress(float64(step))/k.progress(arrival-1) + k.noise*random.NormFloat64()
			tasks[i].Scores = append(tasks[i].Scores, math.Round(100*max(0, min(score, 1)))/100)
		}
	}
	return tasks
}

// progress is the sum of that many gains, the first of which is 1.
func (k kind) progress(gains float64) float64 {
	if k.tiring == 1 {
		return gains
	}
	return (1 - math.Pow(k.tiring, gains)) / (1 - k.tiring)
}

// badHistory is 200 loops of the same task type and model that get nowhere.
func badHistory() []task {
	tasks := make([]task, 200)
	for i := range tasks {
		tasks[i] = task{"simulated", "model", slices.Repeat([]float64{float64(i%2) * 0.3}, 10)}
	}
	return tasks
}
