package stopping

import "encoding/binary"

// fade is what a pair's tally keeps with each new loop of its own, so that it
// follows a model or a project that changes.
const fade = 0.998

// Experience is what bears on the loops of one task type and model. Each wider
// tally includes the narrower ones. Its zero value is no history.
type Experience struct {
	Pair, TaskType, Model, All Tally
}

// Tally is all that is kept of any number of loops. Its size is fixed.
type Tally struct {
	// Loops is a plain count. The sums below it fade.
	Loops int64
	// Lucky is set in a pair's tally while exploring pays.
	Lucky      bool
	FirstScore sums
	// Gains are the changes of score, by the course before them.
	Gains [courses]sums
	// Next is what followed each course after each number of steps.
	Next [courses][StepCap]outcomes
}

// outcomes counts the steps taken from one state, and those that reached the
// goal or else left the score moving. A step that was never taken counts for
// nothing, so a loop that is cut short says nothing about later steps.
type outcomes struct{ Tried, Solved, Moved float64 }

type sums struct{ Count, Total, Squares float64 }

func (s *sums) add(other sums, weight float64) {
	s.Count += weight * other.Count
	s.Total += weight * other.Total
	s.Squares += weight * other.Squares
}

func one(value float64) sums { return sums{1, value, value * value} }

// Learn adds an ended loop.
func (e *Experience) Learn(loop Loop) {
	change := tallyOf(loop.Steps)
	e.Pair.Lucky = loop.Plan.Explore && change.escapes(flat, 0)+change.escapes(blank, 0) > 0 && loop.Steps[len(loop.Steps)-1].Passed
	change.add(&e.Pair, fade-1)
	for _, tally := range e.Tallies() {
		tally.add(&change, 1)
		tally.Loops++
	}
}

// Tallies lists the tallies in the order of the fields.
func (e *Experience) Tallies() [4]*Tally { return [4]*Tally{&e.Pair, &e.TaskType, &e.Model, &e.All} }

func tallyOf(steps []Step) Tally {
	var tally Tally
	before := moving
	for i, step := range steps[:min(len(steps), StepCap)] {
		if i == 0 {
			tally.FirstScore = one(step.Score)
		} else {
			tally.Gains[before].add(one(step.Score-steps[i-1].Score), 1)
		}
		next := &tally.Next[before][i]
		next.Tried = 1
		if step.Passed {
			next.Solved = 1
			break
		}
		if before = courseOf(steps[:i+1]); before == moving {
			next.Moved = 1
		}
	}
	return tally
}

func (t *Tally) add(other *Tally, weight float64) {
	t.FirstScore.add(other.FirstScore, weight)
	for c := range courses {
		t.Gains[c].add(other.Gains[c], weight)
		for i := range StepCap {
			next, more := &t.Next[c][i], &other.Next[c][i]
			next.Tried += weight * more.Tried
			next.Solved += weight * more.Solved
			next.Moved += weight * more.Moved
		}
	}
}

// escapes counts the times that a course gave way, after at least that many steps.
func (t *Tally) escapes(from course, taken int) (count float64) {
	for _, next := range t.Next[from][taken:] {
		count += next.Solved + next.Moved
	}
	return count
}

// MarshalBinary encodes the tally for a store.
func (t *Tally) MarshalBinary() ([]byte, error) { return binary.Append(nil, binary.LittleEndian, t) }

// UnmarshalBinary is the reverse of MarshalBinary.
func (t *Tally) UnmarshalBinary(data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, t)
	return err
}
