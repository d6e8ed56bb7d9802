package broker

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/confine"
	"loopllm/sidecar/internal/broker/policy"
)

// Edit replaces one piece of a text file.
func (b *Broker) Edit(ctx context.Context, args schema.BrokerEditArgs) (schema.BrokerChanged, error) {
	return inWorkspace(ctx, b, "edit", args.WorkspaceToken, canWrite, func(s *session) (schema.BrokerChanged, error) {
		return s.write(ctx, args.RequestID, []string{args.Path, args.OldText, args.NewText, args.ExpectedSHA256}, func() (change, error) {
			if err := s.checkPayload(args.OldText, args.NewText); err != nil {
				return change{}, err
			}
			before, err := s.existing(ctx, args.Path, args.ExpectedSHA256, s.text)
			if err != nil {
				return change{}, err
			}
			after, err := replaceOnce(string(before), args.OldText, args.NewText)
			if err = cmp.Or(err, s.checkSize(after)); err != nil {
				return change{}, err
			}
			result := changed(args.Path, hashOf(before), hashOf([]byte(after)))
			result.Diff = s.smallDiff("a/"+args.Path, "b/"+args.Path, string(before), after)
			return change{result, func(temporary string) error { return s.dir.Replace(args.Path, []byte(after), temporary) }}, nil
		})
	})
}

func replaceOnce(text, old, replacement string) (string, error) {
	switch at := strings.Index(text, old); {
	case old == "" || old == replacement:
		return "", refusal("old_text must not be empty, and new_text must differ from it")
	case at < 0 && strings.Contains(text, strings.ReplaceAll(old, "\n", "\r\n")):
		return "", refusal(`old_text does not occur, because the file's lines end in CRLF; write \r\n in old_text and new_text`)
	case at < 0:
		return "", refusal("old_text does not occur in the file")
	case at != strings.LastIndex(text, old):
		return "", refusal("old_text occurs more than once in the file; give more of the text around it")
	default:
		return text[:at] + replacement + text[at+len(old):], nil
	}
}

// CreateFile adds a text file.
func (b *Broker) CreateFile(ctx context.Context, args schema.BrokerCreateArgs) (schema.BrokerChanged, error) {
	return inWorkspace(ctx, b, "create_file", args.WorkspaceToken, canWrite, func(s *session) (schema.BrokerChanged, error) {
		return s.write(ctx, args.RequestID, []string{args.Path, args.Content}, func() (planned change, err error) {
			if args.Content == "" {
				return planned, refusal("content must not be empty")
			} else if err := cmp.Or(s.checkPayload(args.Content), s.checkSize(args.Content)); err != nil {
				return planned, err
			}
			result := changed(args.Path, "", hashOf([]byte(args.Content)))
			result.Diff = s.smallDiff("/dev/null", "b/"+args.Path, "", args.Content)
			result.CreatedDirectories, err = s.vacancy(ctx, args.Path)
			return change{result, func(temporary string) error { return s.dir.Create(args.Path, []byte(args.Content), temporary) }}, err
		})
	})
}

// DeleteFile removes a file.
func (b *Broker) DeleteFile(ctx context.Context, args schema.BrokerDeleteArgs) (schema.BrokerChanged, error) {
	return inWorkspace(ctx, b, "delete_file", args.WorkspaceToken, canWrite, func(s *session) (schema.BrokerChanged, error) {
		return s.write(ctx, args.RequestID, []string{args.Path, args.ExpectedSHA256}, func() (change, error) {
			before, err := s.existing(ctx, args.Path, args.ExpectedSHA256, s.content)
			result := changed(args.Path, hashOf(before), "")
			if isText(before) {
				result.Diff = s.smallDiff("a/"+args.Path, "/dev/null", string(before), "")
			}
			return change{result, func(string) error { return s.dir.Remove(args.Path) }}, err
		})
	})
}

// RenameFile moves a file that may be written to where one may be created.
func (b *Broker) RenameFile(ctx context.Context, args schema.BrokerRenameArgs) (schema.BrokerChanged, error) {
	return inWorkspace(ctx, b, "rename_file", args.WorkspaceToken, canWrite, func(s *session) (schema.BrokerChanged, error) {
		return s.write(ctx, args.RequestID, []string{args.Path, args.NewPath, args.ExpectedSHA256}, func() (change, error) {
			content, err := s.existing(ctx, args.Path, args.ExpectedSHA256, s.content)
			if err != nil {
				return change{}, err
			}
			result := changed(args.Path, hashOf(content), hashOf(content))
			result.NewPath = args.NewPath
			result.CreatedDirectories, err = s.vacancy(ctx, args.NewPath)
			return change{result, func(string) error { return s.dir.Move(args.Path, args.NewPath) }}, err
		})
	})
}

func changed(name, before, after string) schema.BrokerChanged {
	return schema.BrokerChanged{Path: name, BeforeSHA256: before, AfterSHA256: after, CreatedDirectories: []string{}}
}

func (s *session) checkPayload(texts ...string) error {
	for _, text := range texts {
		if len(text) > s.rules.Limits.PayloadBytes {
			return refuse("a text is over the policy's limit of %d bytes", s.rules.Limits.PayloadBytes)
		} else if !isText([]byte(text)) {
			return refusal("a text must not hold NUL")
		}
	}
	return nil
}

func (s *session) checkSize(content string) error {
	if len(content) > s.rules.Limits.EditFileBytes {
		return refuse("the file would be over the policy's limit of %d bytes", s.rules.Limits.EditFileBytes)
	}
	return nil
}

// smallDiff is "" for a diff that is over a page.
func (s *session) smallDiff(from, to, before, after string) string {
	if max(len(before)-len(after), len(after)-len(before)) > s.room() {
		return ""
	}
	if diff := udiff.Unified(from, to, before, after); jsonBytes(diff) <= s.room() {
		return diff
	}
	return ""
}

// existing reads a file that is about to be changed.
func (s *session) existing(ctx context.Context, name, expected string, read func(context.Context, string) ([]byte, string, error)) ([]byte, error) {
	content, _, err := read(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case !s.rules.MayWrite(name):
		return nil, refusal("the policy does not let this file be changed")
	case !strings.EqualFold(hashOf(content), expected):
		return nil, refusal("expected_sha256 is not the file's hash: the file has changed, so read it again")
	}
	return content, s.needInDiff(ctx, name)
}

func (s *session) needInDiff(ctx context.Context, name string) error {
	seen, err := s.ws.Repo.WithoutIgnored(ctx, []string{name})
	if err == nil && len(seen) == 0 {
		return refusal("git ignores this path, so no review would show a change of it")
	}
	return err
}

// vacancy checks the place of a new file, and lists the folders that it lacks.
func (s *session) vacancy(ctx context.Context, name string) ([]string, error) {
	if err := checkPath(name); err != nil {
		return nil, err
	}
	scope, err := s.rules.MayCreate(name)
	if err != nil {
		return nil, refuse("%v", err)
	}
	if _, err := s.dir.Names(scope); errors.Is(err, confine.ErrAbsent) {
		return nil, refuse("the policy's folder %s does not exist", scope)
	}
	missing, folder := []string{}, "."
	for segment := range strings.SplitSeq(name, "/") {
		siblings, err := s.dir.Names(folder)
		switch {
		case errors.Is(err, confine.ErrAbsent):
			missing = append(missing, folder)
		case errors.Is(err, confine.ErrNotPlain):
			return nil, refusal("a file, a link or another repository is in the way of this path")
		case err != nil:
			return nil, err
		}
		if folder = path.Join(folder, segment); slices.Contains(siblings, segment) && folder != name {
			continue
		}
		if slices.ContainsFunc(siblings, func(other string) bool { return policy.Fold(other) == policy.Fold(segment) }) {
			return nil, refuse("%s exists already, or a name that differs from it only in case or Unicode form", folder)
		}
	}
	return missing, s.needInDiff(ctx, name)
}
