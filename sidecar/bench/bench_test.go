package main

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestCompareTakesTurnsAndDropsWarmUps(t *testing.T) {
	var order string
	playing := func(name string, values ...time.Duration) trial {
		return func() (reading, error) {
			order += name
			return took(values[strings.Count(order, name)-1]), nil
		}
	}
	got, err := schedule{warmUps: 1, rounds: 3}.compare(playing("a", 900, 3, 70, 1), playing("b", 900, 20, 10, 30))
	if err != nil || order != "abbaabba" || got.ours[elapsed] != 3 || got.other[elapsed] != 20 {
		t.Errorf("got %v, %v in the order %s", got, err, order)
	}
}

func TestAWrongAnswerFailsEvenAWarmUp(t *testing.T) {
	wrong := errors.New("wrong")
	if _, err := (schedule{warmUps: 1}).compare(func() (reading, error) { return took(1), wrong }); !errors.Is(err, wrong) {
		t.Errorf("got %v", err)
	}
}

func TestTargets(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		target      target
		ours, other reading
		want        string
	}{
		{timesFaster(3), took(10), took(30), "met"},
		{timesFaster(3), took(11), took(30), "MISSED"},
		{timesFaster(3), took(10), nil, "not compared"},
		{percentOf(40), took(40), took(100), "met"},
		{percentOf(40), took(41), took(100), "MISSED"},
		{withinTimes(1.5, 5*ms), took(20 * ms), took(10 * ms), "met"},
		{withinTimes(1.5, 5*ms), took(21 * ms), took(10 * ms), "MISSED"},
		{within(50 * ms), took(50 * ms), nil, "met"},
		{within(50 * ms), took(51 * ms), nil, "MISSED"},
		{under(100), took(100), nil, "MISSED"},
		{under(100), nil, nil, "MISSED"},
		{target{}, took(1), took(1), ""},
	} {
		got := tableRow(experiment{}, row{elapsed, c.target}, comparison{c.ours, c.other})
		if !strings.HasSuffix(got, "| "+c.want+" |") {
			t.Errorf("wanted %q: %s", c.want, got)
		}
	}
}
