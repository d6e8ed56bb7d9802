package broker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/confine"
	"loopllm/sidecar/internal/broker/policy"
	"loopllm/sidecar/internal/syntax"
)

func checkPath(name string) error {
	if err := policy.CheckPath(name); err != nil {
		return refuse("the path %v", err)
	}
	return nil
}

func isText(content []byte) bool { return bytes.IndexByte(content, 0) < 0 && utf8.Valid(content) }

// listed is the only way to a file's bytes. It takes a name from git, which lists no ignored file.
func (s *session) listed(name string) ([]byte, string, error) {
	if err := checkPath(name); err != nil {
		return nil, "", err
	} else if !s.rules.MayRead(name) {
		return nil, "", errNoFile
	}
	content, mode, err := s.files.read(name)
	if errors.Is(err, confine.ErrTooLarge) {
		err = refuse("the file is over the policy's limit of %d bytes", s.rules.Limits.EditFileBytes)
	}
	return content, mode, err
}

// content takes a name from the client. What git ignores is private, unless it is a dependency or the policy has its very path.
func (s *session) content(ctx context.Context, name string) ([]byte, string, error) {
	content, mode, err := s.listed(name)
	if errors.Is(err, errNoFile) || policy.CheckPath(name) != nil || syntax.IsVendored(name) || s.rules.ListsExactly(name) {
		return content, mode, err
	}
	if ignored, unknown := s.files.ignores(ctx, name); ignored || unknown != nil {
		return nil, "", cmp.Or[error](unknown, errNoFile)
	}
	return content, mode, err
}

func (s *session) text(ctx context.Context, name string) ([]byte, string, error) {
	content, mode, err := s.content(ctx, name)
	if err == nil && !isText(content) {
		return nil, "", refusal("the file is not UTF-8 text: it is binary, or in an encoding such as UTF-16 or Latin-1")
	}
	return content, mode, err
}

// note puts a path that a client gave into the audit log, if it is one.
func (s *session) note(name string) {
	if policy.CheckPath(name) == nil {
		s.line.Path = name
	}
}

// Read returns one page of a text file.
func (b *Broker) Read(ctx context.Context, args schema.BrokerReadArgs) (schema.BrokerRead, error) {
	return inWorkspace(ctx, b, "read", args.WorkspaceToken, canRead, func(s *session) (schema.BrokerRead, error) {
		s.note(args.Path)
		return s.readPage(ctx, args, s.room())
	})
}

func (s *session) readPage(ctx context.Context, args schema.BrokerReadArgs, room int) (page schema.BrokerRead, err error) {
	firstLine, lines := *cmp.Or(args.StartLine, new(1)), *cmp.Or(args.MaxLines, &s.rules.Limits.PageLines)
	if firstLine < 1 || lines < 1 || lines > s.rules.Limits.PageLines {
		return page, refuse("start_line must be at least 1, and max_lines from 1 to %d", s.rules.Limits.PageLines)
	}
	content, mode, err := s.text(ctx, args.Path)
	if err != nil {
		return page, err
	}
	text := string(content)
	page = schema.BrokerRead{Path: args.Path, SHA256: hashOf(content), Mode: mode, TotalLines: countLines(text), TotalBytes: len(text), Scope: s.scope}
	pages := sequence{s, "read " + args.Path, page.SHA256}
	at, err := pages.start(args.Cursor)
	if err != nil {
		return page, err
	}
	if args.Cursor == "" {
		if firstLine > max(1, page.TotalLines) {
			return page, refuse("start_line is past the end: the file has %d lines", page.TotalLines)
		}
		for range firstLine - 1 {
			at.offset += strings.IndexByte(text[at.offset:], '\n') + 1
		}
	}
	page.Content = leading(text[at.offset:], room, lines)
	end := at.offset + len(page.Content)
	page.StartLine, page.EndLine = strings.Count(text[:at.offset], "\n")+1, countLines(text[:end])
	page.BrokerPage = pages.end(end < len(text), place{offset: end})
	return page, nil
}

func countLines(text string) int {
	if text == "" || strings.HasSuffix(text, "\n") {
		return strings.Count(text, "\n")
	}
	return strings.Count(text, "\n") + 1
}
