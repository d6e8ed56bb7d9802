package main

import (
	"slices"
	"time"
)

// quantity is something measured: time in nanoseconds, the rest in bytes.
type quantity string

const (
	elapsed        quantity = "time"
	residentMemory quantity = "resident memory"
	peakMemory     quantity = "peak memory"
	logSize        quantity = "size on disk"
)

const megabyte = 1e6

type reading map[quantity]float64

func took(duration time.Duration) reading { return reading{elapsed: float64(duration)} }

// trial does the work once. It prepares, and checks the answer, outside the timing.
type trial func() (reading, error)

// comparison holds medians. other lacks whatever was not compared.
type comparison struct{ ours, other reading }

type schedule struct {
	warmUps, rounds int
	// patience, if set, ends the rounds early, once there have been the least.
	patience time.Duration
	least    int
	// beforeRound, if set, runs ahead of each round, outside the timing.
	beforeRound func() error
}

// compare interleaves ours with the other trial, if there is one, so that both
// meet the same load on the machine. They take turns at going first.
func (s schedule) compare(trials ...trial) (comparison, error) {
	var readings [2][]reading
	began := time.Now()
	for round := range s.warmUps + s.rounds {
		if s.patience > 0 && round >= s.warmUps+s.least && time.Since(began) > s.patience {
			break
		}
		if s.beforeRound != nil {
			if err := s.beforeRound(); err != nil {
				return comparison{}, err
			}
		}
		for turn := range trials {
			side := (round + turn) % len(trials)
			got, err := trials[side]()
			if err != nil {
				return comparison{}, err
			}
			if round >= s.warmUps {
				readings[side] = append(readings[side], got)
			}
		}
	}
	return comparison{ours: medians(readings[0]), other: medians(readings[1])}, nil
}

func medians(readings []reading) reading {
	series := map[quantity][]float64{}
	for _, each := range readings {
		for name, value := range each {
			series[name] = append(series[name], value)
		}
	}
	middle := reading{}
	for name, values := range series {
		slices.Sort(values)
		middle[name] = (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return middle
}
