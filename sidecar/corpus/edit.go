package main

import (
	"errors"
	"fmt"
	"strings"
)

type hunk struct{ find, replace []string }

func edit(content, script string, everywhere bool) (string, error) {
	hunks, err := parseHunks(script)
	if err != nil {
		return "", err
	}
	for _, h := range hunks {
		find := strings.Join(h.find, "\n")
		if n := strings.Count(content, find); n == 0 || n > 1 && !everywhere {
			return "", fmt.Errorf("%q occurs %d times", find, n)
		}
		// Removing whole lines leaves no blank one behind.
		if h.replace == nil {
			content = strings.ReplaceAll(content, "\n"+find+"\n", "\n")
		}
		content = strings.ReplaceAll(content, find, strings.Join(h.replace, "\n"))
	}
	return content, nil
}

func parseHunks(script string) ([]hunk, error) {
	var hunks []hunk
	var previous byte
	for line := range strings.Lines(script) {
		mark, text := line[0], strings.TrimSuffix(line[1:], "\n")
		if mark == '-' && previous != '-' {
			hunks = append(hunks, hunk{})
		}
		switch last := len(hunks) - 1; {
		case mark == '-':
			hunks[last].find = append(hunks[last].find, text)
		case mark == '+' && last >= 0:
			hunks[last].replace = append(hunks[last].replace, text)
		case mark != '\n':
			return nil, fmt.Errorf("%q belongs to no hunk", line)
		}
		previous = mark
	}
	if len(hunks) == 0 {
		return nil, errors.New("the edit is empty")
	}
	return hunks, nil
}
