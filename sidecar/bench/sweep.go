package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// sweepRow times one step on both projects. See session for the steps.
type sweepRow struct {
	do string
	// want is a pattern that the answer must match.
	want   string
	beside floor
	note   string
	// These are not timed. given comes once, each before every round, and undo at the end.
	given, each, undo []string
	// small and large are the targets.
	small, large target
	// same means that the Python tool does the same work. On the small project it then takes the floor's place.
	same bool
	// testing means that the check runs once. Its own time is taken off.
	testing bool
	// slow means that a round takes seconds on the large project, so there is only one.
	slow bool
}

type floor struct{ name, do, want string }

type group struct {
	title string
	rows  []sweepRow
}

// subject is the command, tool or method that a row times, such as "loopllm plans show".
func (r sweepRow) subject() string {
	words := strings.Fields(r.do)
	switch words[0] {
	case "hook":
		return "loopllm hook"
	case "mcp", "broker", "editor":
		return words[0] + " " + words[1]
	}
	if end := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word[:1], `-'$`) }); end > 0 {
		words = words[:end]
	}
	return "loopllm " + strings.Join(words[1:], " ")
}

func (r sweepRow) name() string {
	if r.note == "" {
		return r.subject()
	}
	return r.subject() + ", " + r.note
}

// cell is a row's result on one project.
type cell struct {
	comparison
	against string
	target  target
}

func (r sweepRow) measure(ctx context.Context, l *lab, of size, plan schedule) (result cell, err error) {
	p, err := l.project(ctx, of)
	if err != nil {
		return result, err
	}
	s := l.newSession(ctx, p)
	defer s.close()
	if p.status == "" { // an experiment has cleaned the tree
		r.given = append(steps(editTree), r.given...)
	}
	if err := s.all(r.given); err != nil {
		return result, err
	}
	result.against, result.target = r.beside.name, r.large
	other := func() (reading, error) { return s.play(r.beside.do, r.beside.want) }
	if of == smallProject() {
		result.target = r.small
		if r.same && len(l.servers) > 1 {
			peer := l.newSession(ctx, p)
			if peer.server, err = l.peerIn(ctx, p); err == nil {
				err = peer.all(r.given)
			}
			if err != nil {
				return result, err
			}
			result.against, other = "Python", r.trial(peer)
			if result.target.met == nil {
				result.target = timesFaster(3)
			}
		}
	}
	if result.target.met != nil {
		plan.least *= 3
	} else if r.slow && of == largeProject() {
		plan = schedule{rounds: 1}
	}
	if result.comparison, err = plan.compare(r.trial(s), other); err != nil {
		return result, err
	}
	return result, s.all(r.undo)
}

func (r sweepRow) trial(s *session) trial {
	return func() (reading, error) {
		if err := s.all(r.each); err != nil {
			return nil, err
		}
		got, err := s.play(r.do, r.want)
		if err != nil || !r.testing {
			return got, err
		}
		tests, err := s.play("sh $check >/dev/null || true", "")
		return took(time.Duration(got[elapsed] - tests[elapsed])), err
	}
}

// peerIn gives the Python tool's one server, which has as many episodes and prompts as the small project.
func (l *lab) peerIn(ctx context.Context, p *project) (_ *client, err error) {
	if l.peer != nil {
		return l.peer, nil
	}
	home, err := l.newFolder()
	if err == nil {
		l.peer, err = connect(ctx, l.servers[1], p.root, home)
	}
	for n := 0; err == nil && n < p.episodes; n++ {
		if _, err = endLoop(l.peer); err == nil {
			_, err = intercept(l.peer)
		}
	}
	return l.peer, err
}

// sweep prints the rows whose name contains part.
func sweep(ctx context.Context, l *lab, part string) error {
	plan := schedule{warmUps: 1, rounds: 101, least: 3, patience: 300 * time.Millisecond}
	for _, each := range sweepGroups(part) {
		fmt.Printf("\n### %s\n\n%s\n", each.title, sweepHead)
		for _, row := range each.rows {
			var cells []cell
			for _, of := range l.sizes {
				result, err := row.measure(ctx, l, of, plan)
				if err != nil {
					return fmt.Errorf("%s, on the %s project: %w", row.name(), of.name, err)
				}
				cells = append(cells, result)
			}
			fmt.Println(sweepLine(row.name(), cells))
		}
	}
	return nil
}

func sweepGroups(part string) []group {
	groups := []group{{"Commands", commandRows()}, {"Hooks", hookRows()}, {"MCP tools", toolRows()}, {"Editor requests", editorRows()}, {"The broker's commands", brokerRows()}, {"The broker's tools", brokerToolRows()}}
	for i := range groups {
		groups[i].rows = slices.DeleteFunc(groups[i].rows, func(row sweepRow) bool { return !strings.Contains(row.name(), part) })
	}
	return slices.DeleteFunc(groups, func(each group) bool { return len(each.rows) == 0 })
}
