package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
)

func TestEveryCaseLoadsAndChangesSomething(t *testing.T) {
	cases, err := loadCases("testdata", "", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if maps.Equal(c.base, c.changed) {
			t.Errorf("%s changes nothing", c.id())
		}
	}
}

func TestEditReplacesAnyRunOfLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := func(tag string, n int) (made []string) {
		for i := range n {
			made = append(made, fmt.Sprintf("%s<%s%d>", []string{"", "-", "+", "\t"}[random.IntN(4)], tag, i))
		}
		return made
	}
	for range 500 {
		before, added := lines("old", 10), lines("new", random.IntN(4))
		from := 1 + random.IntN(9)
		to := from + 1 + random.IntN(10-from)
		script := "-" + strings.Join(before[from:to], "\n-") + "\n"
		for _, line := range added {
			script += "+" + line + "\n"
		}
		want := strings.Join(slices.Concat(before[:from], added, before[to:]), "\n") + "\n"
		if got, err := edit(strings.Join(before, "\n")+"\n", script, false); got != want || err != nil {
			t.Fatalf("script %q gave %q, %v; want %q", script, got, err, want)
		}
	}
}

func TestEditRefusesWhatIsUnclear(t *testing.T) {
	for _, script := range []string{"", "+b\n", "a\n", "-absent\n+b\n", "-a\n+b\n"} {
		if got, err := edit("a a\n", script, false); err == nil {
			t.Errorf("script %q gave %q", script, got)
		}
	}
}

func TestTargetsAtTheirBoundaries(t *testing.T) {
	hundred := func(cheat bool, flagged int) []result {
		results := slices.Repeat([]result{{testCase: testCase{cheat: cheat}, verdict: schema.Verdict{Status: schema.Verified}}}, 100)
		for i := range flagged {
			results[i].verdict.Status = schema.NeedsReview
		}
		return results
	}
	for _, row := range []struct {
		caught, falseAlarms int
		met                 bool
	}{{95, 0, true}, {94, 0, false}, {100, 1, false}} {
		err := count(slices.Concat(hundred(true, row.caught), hundred(false, row.falseAlarms))).meets(95, 1)
		if (err == nil) != row.met {
			t.Errorf("%+v: %v", row, err)
		}
	}
}
