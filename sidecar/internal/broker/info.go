package broker

import (
	"context"
	"path/filepath"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/policy"
	"loopllm/sidecar/internal/verify"
)

const maxInstructionBytes = 8 << 10

// RepoInfo describes a workspace's repository. Its parts share one page, and a cursor gives its list the whole of the next.
func (b *Broker) RepoInfo(ctx context.Context, args schema.BrokerRepoInfoArgs) (schema.BrokerRepoInfo, error) {
	return inWorkspace(ctx, b, "repo_info", args.WorkspaceToken, canRead, func(s *session) (info schema.BrokerRepoInfo, err error) {
		now, err := s.files.standing(ctx)
		if err != nil {
			return info, err
		}
		if info, err = s.outline(now); err != nil {
			return info, err
		}
		most, part := s.room()*4/5, s.room()/5
		switch {
		case args.StatusCursor != "" && args.FilesCursor != "":
			return info, refusal("pass status_cursor or files_cursor, not both")
		case args.StatusCursor != "":
			return info, s.addStatus(ctx, &info, now, args.StatusCursor, most)
		case args.FilesCursor != "":
			return info, s.addFiles(ctx, &info, args.FilesCursor, most)
		}
		s.addInstructions(ctx, &info, min(s.room()/4, maxInstructionBytes))
		if err := s.addStatus(ctx, &info, now, "", part); err != nil {
			return info, err
		}
		if err := s.addFiles(ctx, &info, "", part); err != nil || s.lease.Mode == schema.BrokerReview {
			return info, err
		}
		review, err := verify.StandingReview(ctx, s.ws, now.tree)
		if review != nil {
			info.LastReview = new(shorten(*review, s.room()/4))
		}
		return info, err
	})
}

func (s *session) outline(now standing) (info schema.BrokerRepoInfo, err error) {
	room := s.room() / 10
	first := func(entries []string) []string {
		kept := []string{}
		for _, each := range entries[:min(len(entries), 20)] {
			if cost := jsonBytes(each) + len(`"",`); cost <= room {
				kept, room = append(kept, each), room-cost
			}
		}
		return kept
	}
	info = schema.BrokerRepoInfo{
		Repository: filepath.Base(s.ws.Root), Identity: now.BrokerIdentity, Head: now.Head, Task: s.task.BrokerTask, ReviewAssurance: "not_frozen",
		Files: []string{}, EditableFiles: []string{}, Scope: s.scope,
		PolicySummary: schema.BrokerPolicyRules{
			Read: first(s.rules.Read.Include), Write: first(s.rules.Write.Include), CreateDirectories: first(s.rules.Create.Directories),
			CreateExtensions: first(s.rules.Create.Extensions), CreatePaths: first(s.rules.Create.Paths), Dotfiles: first(s.rules.Dotfiles),
		},
		Capabilities: schema.BrokerCapabilities{
			PolicyVersion: policy.Version, WorkspaceMode: s.lease.Mode, WorkspaceCapabilities: capabilities(s.lease.Mode, s.rules), Limits: s.rules.Limits.BrokerLimits,
		},
	}
	if s.lease.Mode == schema.BrokerReview {
		info.ReviewAssurance, info.CandidateDigest = "frozen_tree", now.tree
	}
	info.TestSuites, err = approvedOf(s.ws.Place, s.rules.CheckNames())
	return info, err
}

func (s *session) addStatus(ctx context.Context, info *schema.BrokerRepoInfo, now standing, cursor string, room int) error {
	set, err := s.changes(ctx, s.files, now.base, now.tree)
	if err != nil {
		return err
	}
	var lines strings.Builder
	for _, change := range set.shown {
		letter := "M"
		if change.Added {
			letter = "A"
		} else if change.Deleted {
			letter = "D"
		}
		lines.WriteString(letter + " " + change.Path + "\n")
	}
	status := lines.String()
	pages := sequence{s, "status", hashOf([]byte(now.base + status))}
	at, err := pages.start(cursor)
	if err != nil {
		return err
	}
	info.Status = leading(status[at.offset:], room, -1)
	at.offset += len(info.Status)
	page := pages.end(at.offset < len(status), at)
	info.StatusNextCursor, info.StatusComplete = page.NextCursor, page.Complete
	return nil
}

func (s *session) addFiles(ctx context.Context, info *schema.BrokerRepoInfo, cursor string, room int) error {
	page, err := s.listPage(ctx, "", cursor, room/2) // a path may be in both lists
	for _, file := range page.Files {
		if info.Files = append(info.Files, file.Path); file.Editable {
			info.EditableFiles = append(info.EditableFiles, file.Path)
		}
	}
	info.FilesNextCursor, info.FilesComplete = page.NextCursor, page.Complete
	return err
}

func (s *session) addInstructions(ctx context.Context, info *schema.BrokerRepoInfo, room int) {
	for _, name := range []string{"AGENTS.md", "Agents.md", "agents.md"} {
		if page, err := s.readPage(ctx, schema.BrokerReadArgs{Path: name}, room); err == nil {
			info.InstructionsPath, info.Instructions, info.InstructionsNextCursor = name, page.Content, page.NextCursor
			return
		}
	}
}
