package broker

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	schema "loopllm/shared-schema"
)

const (
	maxQueryRunes = 200
	maxMatches    = 50
	maxMatchRunes = 300
)

// Search returns one page of the lines that hold a text. Git only proposes files: each is read as by Read.
func (b *Broker) Search(ctx context.Context, args schema.BrokerSearchArgs) (schema.BrokerFound, error) {
	return inWorkspace(ctx, b, "search", args.WorkspaceToken, canRead, func(s *session) (found schema.BrokerFound, err error) {
		if args.Query == "" || utf8.RuneCountInString(args.Query) > maxQueryRunes || strings.ContainsAny(args.Query, "\x00\r\n") {
			return found, refuse("the query must be 1 to %d characters of one line", maxQueryRunes)
		}
		within, err := narrow(args.Prefix)
		if err != nil {
			return found, err
		}
		names, err := s.files.mayHold(ctx, within.folder, args.Query)
		if err != nil {
			return found, err
		}
		// Git has looked through links too, and the cursor must not tell what it found there.
		names = slices.DeleteFunc(s.readable(names, within), func(name string) bool {
			_, plain := s.files.size(name)
			return !plain
		})
		pages := sequence{s, "search " + within.prefix + "\n" + args.Query, hashOfNames(names)}
		at, err := pages.start(args.Cursor)
		if err != nil {
			return found, err
		}
		found = schema.BrokerFound{Matches: []schema.BrokerMatch{}, Scope: s.scope}
		at, err = s.collect(ctx, &found, names, args.Query, at)
		found.BrokerPage = pages.end(at.offset < len(names), at)
		return found, err
	})
}

// collect fills a page, and returns the place of the first match that it has no room for.
func (s *session) collect(ctx context.Context, found *schema.BrokerFound, names []string, query string, at place) (place, error) {
	const otherFields = len(`{"path":"","line":12345678,"column":12345678,"text":"","text_truncated":false},`)
	room := s.room()
	for ; at.offset < len(names) && ctx.Err() == nil; at = (place{offset: at.offset + 1}) {
		name := names[at.offset]
		content, _, err := s.listed(name)
		switch {
		case errors.Is(err, errNoFile):
			continue
		case err != nil && !isRefusal(err) && !errors.Is(err, fs.ErrPermission):
			return at, err
		}
		text := string(content)
		if err != nil || !isText(content) && strings.Contains(text, query) {
			found.SkippedFiles++
			continue
		}
		number := 0
		for line := range strings.Lines(text) {
			if number++; number < at.line || !strings.Contains(line, query) {
				continue
			}
			match := matchIn(line, query, name, number)
			if room -= jsonBytes(name+match.Text) + otherFields; room < 0 || len(found.Matches) == maxMatches {
				return place{at.offset, number}, nil
			}
			found.Matches = append(found.Matches, match)
		}
	}
	return at, ctx.Err()
}

func matchIn(line, query, name string, number int) schema.BrokerMatch {
	if line = strings.TrimRight(line, "\r\n"); number == 1 && !strings.HasPrefix(query, "\ufeff") {
		line = strings.TrimPrefix(line, "\ufeff")
	}
	before, _, _ := strings.Cut(line, query)
	match := schema.BrokerMatch{Path: name, Line: number, Column: utf8.RuneCountInString(before) + 1, Text: line}
	if utf8.RuneCountInString(line) > maxMatchRunes {
		runes := []rune(line)
		from := min(max(0, match.Column-1-(maxMatchRunes-maxQueryRunes)), len(runes)-maxMatchRunes)
		match.Text, match.TextTruncated = string(runes[from:from+maxMatchRunes]), true
	}
	return match
}
