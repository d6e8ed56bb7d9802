package main

import (
	"context"
	"slices"
)

// startUp keeps each server's home between rounds, so only the warm-up is a first start.
func startUp(ctx context.Context, l *lab) (comparison, error) {
	var trials []trial
	for _, argv := range l.servers {
		home, err := l.newFolder()
		if err != nil {
			return comparison{}, err
		}
		trials = append(trials, func() (reading, error) { return startAndListTools(ctx, argv, home) })
	}
	return schedule{warmUps: 2, rounds: 15}.compare(trials...)
}

func startAndListTools(ctx context.Context, argv []string, home string) (reading, error) {
	c, err := connect(ctx, argv, home, home)
	if err != nil {
		return nil, err
	}
	defer c.close()
	type tool struct{ Name string }
	var listed struct{ Tools []tool }
	times, err := c.request("tools/list", object{}, &listed)
	if err != nil {
		return nil, err
	}
	got := took(times.answered.Sub(c.launched))
	if got[residentMemory], err = residentBytes(ctx, c.server.Process.Pid); err != nil {
		return nil, err
	}
	return got, expect(slices.Contains(listed.Tools, tool{"loopllm_loop_step"}), "loopllm_loop_step among the tools", listed)
}
