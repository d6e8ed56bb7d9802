//go:build unix

package broker_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

const pageBytes = 8192

// pages follows a tool's cursors to the end.
func pages[T any](t *testing.T, call func(cursor string) (T, error), next func(T) string) (all []T) {
	t.Helper()
	for cursor := ""; len(all) == 0 || cursor != ""; {
		page := testkit.Must(call(cursor))
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if testkit.Must(0, encoder.Encode(page)); text.Len() > pageBytes || len(all) > 1000 {
			t.Fatalf("page %d has %d bytes", len(all), text.Len())
		}
		all, cursor = append(all, page), next(page)
	}
	return all
}

func randomFiles(random *rand.Rand) testkit.Files {
	pieces := []string{"needle", "é", "😀", "\n", "\n", "\r\n", `"`, `\`, "\x01", "\u2028", "<", " ", strings.Repeat("é\"", 1500)}
	files := testkit.Files{}
	for i := range 150 {
		var text strings.Builder
		for range random.IntN(12) * (1 + 20*(i/148)) {
			text.WriteString(pieces[random.IntN(len(pieces)-1+i/140)])
		}
		files[fmt.Sprintf("%s/file [%d] é%s.txt", []string{"a", "a-b", "a/b", ":c"}[i%4], i, strings.Repeat("x", random.IntN(60)))] = text.String()
	}
	return files
}

func TestPagesAddUpToTheWhole(t *testing.T) {
	for seed, mode := range []schema.BrokerMode{schema.BrokerInspect, schema.BrokerReview} {
		t.Run(string(mode), func(t *testing.T) {
			b := newBench(t, fmt.Sprintf(`{"version": 2, "limits": {"page_bytes": %d, "page_lines": 7}}`, pageBytes), nil)
			files := randomFiles(rand.New(rand.NewPCG(uint64(seed), 1)))
			b.repo.Write(files)
			token, names := b.open(mode), slices.Sorted(maps.Keys(files))
			b.wantLists(token, names)
			b.wantContent(token, names, files)

			var diff string
			for _, page := range pages(t, func(cursor string) (schema.BrokerDiff, error) {
				return b.Diff(t.Context(), schema.BrokerDiffArgs{WorkspaceToken: token, Cursor: cursor})
			}, func(page schema.BrokerDiff) string { return page.NextCursor }) {
				diff += page.Diff
			}
			other := testkit.NewRepo(t, nil)
			b.home.Write(testkit.Files{"patch": diff})
			other.Git("apply", "--index", "--whitespace=nowarn", b.home.Path("patch"))
			if b.repo.Git("add", "-A"); other.Git("write-tree") != b.repo.Git("write-tree") {
				t.Error("the diff gives another tree")
			}
		})
	}
}

func (b bench) wantLists(token string, names []string) {
	var listed, described []string
	var status string
	for _, page := range pages(b.t, func(cursor string) (schema.BrokerListed, error) {
		return b.ListFiles(b.t.Context(), schema.BrokerListArgs{WorkspaceToken: token, Cursor: cursor})
	}, func(page schema.BrokerListed) string { return page.NextCursor }) {
		for _, file := range page.Files {
			listed = append(listed, file.Path)
		}
	}
	for _, page := range pages(b.t, func(cursor string) (schema.BrokerRepoInfo, error) {
		return b.RepoInfo(b.t.Context(), schema.BrokerRepoInfoArgs{WorkspaceToken: token, FilesCursor: cursor})
	}, func(page schema.BrokerRepoInfo) string { return page.FilesNextCursor }) {
		described = append(described, page.Files...)
	}
	for _, page := range pages(b.t, func(cursor string) (schema.BrokerRepoInfo, error) {
		return b.RepoInfo(b.t.Context(), schema.BrokerRepoInfoArgs{WorkspaceToken: token, StatusCursor: cursor})
	}, func(page schema.BrokerRepoInfo) string { return page.StatusNextCursor }) {
		status += page.Status
	}
	if !slices.Equal(listed, names) || !slices.Equal(described, names) || status != "A "+strings.Join(names, "\nA ")+"\n" {
		b.t.Errorf("of %d files, %d are listed and %d described; status:\n%s", len(names), len(listed), len(described), status)
	}
}

func (b bench) wantContent(token string, names []string, files testkit.Files) {
	var want, got []string
	for _, name := range names {
		var text string
		for _, page := range pages(b.t, func(cursor string) (schema.BrokerRead, error) {
			return b.Read(b.t.Context(), schema.BrokerReadArgs{WorkspaceToken: token, Path: name, Cursor: cursor})
		}, func(page schema.BrokerRead) string { return page.NextCursor }) {
			if page.StartLine != strings.Count(text, "\n")+1 || page.EndLine-page.StartLine >= 7 {
				b.t.Errorf("%+v", page)
			}
			text += page.Content
		}
		if text != files[name] {
			b.t.Errorf("%s reads as %q", name, text)
		}
		for i, line := range strings.Split(text, "\n") {
			if before, _, found := strings.Cut(line, "needle"); found {
				want = append(want, fmt.Sprint(name, i+1, len([]rune(before))+1, true))
			}
		}
	}
	for _, page := range pages(b.t, func(cursor string) (schema.BrokerFound, error) {
		return b.Search(b.t.Context(), schema.BrokerSearchArgs{WorkspaceToken: token, Query: "needle", Cursor: cursor})
	}, func(page schema.BrokerFound) string { return page.NextCursor }) {
		for _, match := range page.Matches {
			got = append(got, fmt.Sprint(match.Path, match.Line, match.Column, strings.Contains(match.Text, "needle") && len([]rune(match.Text)) <= 300))
		}
	}
	if len(want) <= 50 || !slices.Equal(got, want) {
		b.t.Errorf("found\n%q\nwant\n%q", got, want)
	}
}

func TestACursorServesOnlyItsOwnSequence(t *testing.T) {
	b := newBench(t, `{"version": 2}`, testkit.Files{"a": "1\n2\n3", "b": "1\n2\n3", "wide": "\xff\xfea\x00"})
	token := b.open(schema.BrokerInspect)
	first := testkit.Must(b.Read(t.Context(), schema.BrokerReadArgs{WorkspaceToken: token, Path: "a", StartLine: new(2), MaxLines: new(1)}))
	if first.Content != "2\n" || first.StartLine != 2 || first.EndLine != 2 || first.TotalLines != 3 || first.Complete {
		t.Errorf("%+v", first)
	}
	resume := func(token, path string) error {
		return errorOf(b.Read(t.Context(), schema.BrokerReadArgs{WorkspaceToken: token, Path: path, Cursor: first.NextCursor}))
	}
	testkit.Must(0, resume(token, "a"))
	b.wantError(resume(token, "b"), "not from this")
	b.wantError(resume(b.open(schema.BrokerInspect), "a"), "not from this")
	b.repo.Write(testkit.Files{"a": ""})
	b.wantError(resume(token, "a"), "stale")
	b.wantError(errorOf(b.Read(t.Context(), schema.BrokerReadArgs{WorkspaceToken: token, Path: "b", StartLine: new(4)})), "3 lines")
	b.wantError(errorOf(b.Read(t.Context(), schema.BrokerReadArgs{WorkspaceToken: token, Path: "b", MaxLines: new(201)})), "1 to 200")
	b.wantError(errorOf(b.read(token, "wide")), "UTF-16")
}

func TestGitsSettingsHideNothingFromASearchOrADiff(t *testing.T) {
	b := newBench(t, `{"version": 2}`, testkit.Files{"ignored": "-e.*", "assumed": "old", "marked": "old", "swap": "old", "AGENTS.md": "Be kind."})
	b.repo.Git("update-index", "--assume-unchanged", "assumed")
	b.repo.Remove("swap")
	b.repo.Write(testkit.Files{
		".gitignore": "ignored\n", ".gitattributes": "marked binary\n", "assumed": "-e.*", "marked": "-e.*", "picture": "-e.*\x00", "swap/.env": "-e.* hush",
	})
	for _, mode := range []schema.BrokerMode{schema.BrokerInspect, schema.BrokerReview} {
		token := b.open(mode)
		found := testkit.Must(b.Search(t.Context(), schema.BrokerSearchArgs{WorkspaceToken: token, Query: "-e.*"}))
		diff := testkit.Must(b.Diff(t.Context(), schema.BrokerDiffArgs{WorkspaceToken: token})).Diff
		if len(found.Matches) != 3 || found.SkippedFiles != 1 || strings.Count(diff, "\n+-e.*") != 2 || !strings.Contains(diff, "b/picture differ") || strings.Contains(diff, "hush") {
			t.Errorf("%s: %+v\n%s", mode, found, diff)
		}
		if info := testkit.Must(b.RepoInfo(t.Context(), schema.BrokerRepoInfoArgs{WorkspaceToken: token})); info.Instructions != "Be kind." {
			t.Errorf("%+v", info)
		}
	}
}

func TestAReviewIsNeverEmpty(t *testing.T) {
	b := newBench(t, `{"version": 2}`, testkit.Files{"a": "a"})
	wantStatus := func(want string) {
		t.Helper()
		if got := testkit.Must(b.RepoInfo(t.Context(), schema.BrokerRepoInfoArgs{WorkspaceToken: b.open(schema.BrokerReview)})).Status; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantStatus("A a\n")
	b.repo.Write(testkit.Files{"b": "b"})
	wantStatus("A b\n")
	b.repo.Commit("on main")
	b.repo.Write(testkit.Files{".env": "hush"})
	wantStatus("A b\n")
	b.repo.Git("switch", "-qc", "branch")
	b.wantError(errorOf(b.SetPhase(t.Context(), "app", schema.PhaseReview, "")), "bind it again")
	b.bind()
	for _, name := range []string{"c", "d"} {
		b.repo.Write(testkit.Files{name: name})
		b.repo.Commit(name)
	}
	wantStatus("A c\nA d\n")
}

func TestTheSnapshotOutlastsWhatHappensOnDisk(t *testing.T) {
	b := newBench(t, `{"version": 2}`, testkit.Files{"a": "old\n"})
	b.repo.Write(testkit.Files{"a": "new\n", "dir/b": "new\n"})
	testkit.Must(0, os.Symlink("a", b.repo.Path("link")))
	token := b.open(schema.BrokerReview)
	b.repo.Git("clean", "-fdq")
	b.repo.Write(testkit.Files{"a": "later\n", "link": "later\n"})
	b.repo.Commit("later")
	b.repo.Git("gc", "-q", "--prune=now")

	diff := testkit.Must(b.Diff(t.Context(), schema.BrokerDiffArgs{WorkspaceToken: token, BaseRef: "HEAD"})).Diff
	found := testkit.Must(b.Search(t.Context(), schema.BrokerSearchArgs{WorkspaceToken: token, Query: "new", Prefix: "dir/"}))
	if testkit.Must(b.read(token, "dir/b")).Content != "new\n" || !strings.Contains(diff, "-old\n+new\n") || len(found.Matches) != 1 {
		t.Errorf("%s\n%+v", diff, found)
	}
	if same := testkit.Must(b.Diff(t.Context(), schema.BrokerDiffArgs{WorkspaceToken: token, BaseRef: "@"})).Diff; same != diff {
		t.Errorf("@ is not HEAD: %s", same)
	}
	b.wantError(errorOf(b.read(token, "link")), "no such file")
	if review := testkit.Must(b.SubmitReview(t.Context(), schema.BrokerSubmitArgs{WorkspaceToken: token, Verdict: schema.NoShip}, "")); !review.Stale {
		t.Errorf("%+v", review)
	}
}

func TestWhatGitIgnoresIsPrivate(t *testing.T) {
	b := newBench(t, `{"version": 2, "read": {"include": ["**", "out/report"]}}`, testkit.Files{"forced": "x", "once": "x"})
	b.repo.Write(testkit.Files{
		".gitignore": "local*\nout\nforced\nonce\nnode_modules\n", "local_settings.py": "x", "local.db": "\x00",
		"out/log": "x", "out/report": "x", "node_modules/a/index.js": "x", "new": "x",
	})
	token := b.open(schema.BrokerInspect)
	for _, name := range []string{"forced", "once", "new", "out/report", "node_modules/a/index.js"} {
		testkit.Must(b.read(token, name))
	}
	b.repo.Git("rm", "-q", "--cached", "once")
	b.repo.Commit("keep it on this machine")
	for _, name := range []string{"local_settings.py", "local.db", "out/log", "once"} {
		b.wantError(errorOf(b.read(token, name)), "no such file")
	}
}

func TestAClientIsToldOfTheMachinesFaults(t *testing.T) {
	b := newSerialBench(t, `{"version": 2}`, testkit.Files{"a": "a"})
	token, path := b.open(schema.BrokerInspect), os.Getenv("PATH")
	list := func() error { return errorOf(b.ListFiles(t.Context(), schema.BrokerListArgs{WorkspaceToken: token})) }
	for range 2 { // before and after the checkout is known
		t.Setenv("PATH", "")
		b.wantError(list(), "git was not found")
		t.Setenv("PATH", path)
		testkit.Must(0, list())
	}
	b.home.Write(testkit.Files{"bin/git": "#!/bin/sh\necho 'fatal: private/merger.md: No space left on device' >&2; exit 128\n"})
	testkit.Must(0, os.Chmod(b.home.Path("bin/git"), 0o700))
	t.Setenv("PATH", b.home.Path("bin"))
	if err := list(); err == nil || !strings.Contains(err.Error(), "the disk is full") || strings.Contains(err.Error(), "merger") {
		t.Errorf("got %v", err)
	}
}
