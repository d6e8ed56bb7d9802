//go:build unix

package broker_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/workspace"
)

func TestAuthorityStaysDeadWhenAChangeIsUndone(t *testing.T) {
	for name, changeAndUndo := range map[string]func(bench){
		"phase":   func(b bench) { b.enter(schema.PhaseReview); b.enter(schema.PhaseCoding) },
		"binding": bench.bind,
		"policy":  func(b bench) { b.register(`{"version": 2}`); b.register(writable) },
		"disable": func(b bench) {
			testkit.Must(b.Enable(b.t.Context(), "app", false))
			testkit.Must(b.Enable(b.t.Context(), "app", true))
		},
		"finish": func(b bench) { testkit.Must(b.Finish(b.t.Context(), "app")); b.bind() },
		"remove": func(b bench) { testkit.Must(b.Remove(b.t.Context(), "app")); b.register(writable); b.bind() },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, writable, testkit.Files{"a": "a"})
			tokens, grant := []string{b.open(schema.BrokerCode), b.open(schema.BrokerInspect)}, b.grant()
			// These change nothing, and so kill nothing.
			b.register(writable + "\r\n")
			b.enter(schema.PhaseCoding)
			testkit.Must(b.read(tokens[0], "a"))

			changeAndUndo(b)
			for _, token := range tokens {
				b.wantError(errorOf(b.read(token, "a")), "valid")
			}
			b.wantError(errorOf(b.tryOpen(schema.BrokerCode, grant)), "revoked")
			testkit.Must(b.read(b.open(schema.BrokerCode), "a"))
		})
	}
}

func TestAGrantOpensOneWorkspaceOnce(t *testing.T) {
	b := newBench(t, writable, testkit.Files{"a": "a"})
	b.wantError(errorOf(b.tryOpen(schema.BrokerCode, "")), "needs a write_grant")
	b.wantError(errorOf(b.tryOpen(schema.BrokerReview, "")), "needs the review phase")
	b.wantError(errorOf(b.Grant(t.Context(), "app", 2*time.Hour)), "at most 1h")
	b.wantError(errorOf(b.tryOpen(schema.BrokerCode, testkit.Must(b.Grant(t.Context(), "app", time.Nanosecond)).WriteGrant)), "expired")
	testkit.Must(b.Add(t.Context(), "other", testkit.NewRepo(t, nil).Dir, ""))
	testkit.Must(b.Bind(t.Context(), "other", "other", false))
	b.wantError(errorOf(b.tryOpen(schema.BrokerCode, testkit.Must(b.Grant(t.Context(), "other", time.Minute)).WriteGrant)), "not this task's")

	args := schema.BrokerOpenArgs{RepositoryID: "app", TaskID: "app", Mode: schema.BrokerCode, RequestID: "r", WriteGrant: b.grant()}
	first, again := testkit.Must(b.OpenWorkspace(t.Context(), args)), testkit.Must(b.OpenWorkspace(t.Context(), args))
	if first.AlreadyApplied || !again.AlreadyApplied || again.WorkspaceToken != first.WorkspaceToken {
		t.Errorf("%+v, then %+v", first, again)
	}
	guess := args
	guess.WriteGrant = ""
	b.wantError(errorOf(b.OpenWorkspace(t.Context(), guess)), "other arguments")
	b.wantError(errorOf(b.read("ws1."+first.Scope.WorkspaceID+".x", "a")), "not valid")

	next := b.grant()
	b.wantError(errorOf(b.tryOpen(schema.BrokerCode, next)), "code workspace already")
	closing := schema.BrokerCloseArgs{WorkspaceToken: first.WorkspaceToken, RequestID: "c"}
	if testkit.Must(b.CloseWorkspace(t.Context(), closing)).AlreadyApplied || !testkit.Must(b.CloseWorkspace(t.Context(), closing)).AlreadyApplied {
		t.Error("only the second close is a retry")
	}
	b.wantError(errorOf(b.OpenWorkspace(t.Context(), args)), "has ended")
	b.wantError(errorOf(b.tryOpen(schema.BrokerCode, args.WriteGrant)), "used")

	var winners atomic.Int32
	var clients sync.WaitGroup
	for range 4 {
		own := b
		own.Broker = testkit.Must(broker.Open(t.Context(), b.finder))
		clients.Go(func() {
			defer own.Close()
			if errorOf(own.tryOpen(schema.BrokerCode, next)) == nil {
				winners.Add(1)
			}
		})
	}
	if clients.Wait(); winners.Load() != 1 {
		t.Errorf("%d clients opened with one grant", winners.Load())
	}
}

func TestRegistration(t *testing.T) {
	b := newBench(t, writable, testkit.Files{"src/a": "a", "policy.json": `{"version": 2}`})
	b.wantError(errorOf(b.Add(t.Context(), "sub", b.repo.Path("src"), "")), "not the top")
	b.wantError(errorOf(b.Add(t.Context(), "twin", b.repo.Dir, "")), "overlaps")
	b.wantError(errorOf(b.Add(t.Context(), "app", testkit.NewRepo(t, nil).Dir, "")), "taken")
	b.wantError(errorOf(b.Add(t.Context(), "../x", b.repo.Dir, "")), "letters")
	b.wantError(errorOf(b.Bind(t.Context(), "app", "second", false)), "unfinished task app")
	b.repo.Git("init", "-q", "--bare", b.home.Path("bare"))
	b.wantError(errorOf(b.Add(t.Context(), "bare", b.home.Path("bare"), "")), "not inside a git repository")
	b.repo.Git("init", "-q", "nested")
	b.wantError(errorOf(b.Add(t.Context(), "nested", b.repo.Path("nested"), "")), "overlaps")
	b.repo.Git("worktree", "add", "-q", "--detach", "tree")
	testkit.Must(b.Add(t.Context(), "tree", b.repo.Path("tree"), ""))
	b.wantError(errorOf(b.Bind(t.Context(), "tree", "t", false)), "detached")
	testkit.Must(b.Bind(t.Context(), "tree", "t", true))
	if found := testkit.Must(b.Resolve(t.Context(), "", b.repo.Path("tree/src"))); found.RepositoryID != "tree" {
		t.Errorf("%+v", found)
	}

	// A policy in the checkout is copied, and hidden.
	testkit.Must(b.Add(t.Context(), "app", b.repo.Dir, b.repo.Path("policy.json")))
	b.repo.Write(testkit.Files{"policy.json": writable})
	token := b.open(schema.BrokerCode)
	b.wantError(errorOf(b.Edit(t.Context(), b.editArgs(token, "src/a", "a", "b"))), "policy is read-only")
	b.wantError(errorOf(b.read(token, "policy.json")), "no such file")

	other := testkit.NewRepo(t, testkit.Files{"src/a": "another's"})
	testkit.Must(0, os.RemoveAll(b.repo.Dir))
	testkit.Must(0, os.Symlink(other.Dir, b.repo.Dir))
	b.wantError(errorOf(b.read(token, "src/a")), "no longer where")
	testkit.Must(b.Remove(t.Context(), "app"))
}

func TestOnlyChecksThatAreNamedAndApprovedRun(t *testing.T) {
	b := newBench(t, `{"version": 2, "checks": ["unit"]}`, testkit.Files{".loopllm.yml": "checks:\n  - {name: unit, run: touch ran}\n"})
	token := b.open(schema.BrokerCode)
	b.wantError(errorOf(b.runTests(token, "")), "not approved")
	b.wantError(errorOf(b.runTests(token, "touch ran")), "does not name")
	if status := b.repo.Git("status", "--porcelain"); status != "" {
		t.Error(status)
	}
}

func TestUpkeep(t *testing.T) {
	b := newBench(t, writable, testkit.Files{"a": "a"})
	testkit.Must(b.Edit(t.Context(), b.editArgs(b.open(schema.BrokerCode), "a", "a", "b")))
	task := b.enter(schema.PhaseReview)
	if trees := testkit.Must(broker.FrozenTrees(t.Context(), b.finder)); len(trees) != 1 || trees[0] != task.CandidateDigest {
		t.Errorf("%v", trees)
	}
	reviewer := b.open(schema.BrokerReview)
	catalog := testkit.Must(store.OpenCatalog(t.Context(), b.home.Path("broker/catalog.db")))
	defer catalog.Close()
	testkit.Must(0, catalog.Update(t.Context(), func(records store.Records) error {
		old := store.Lease{ID: "old", Task: store.Binding{BrokerTask: task}, ExpiresAt: store.Timestamp(time.Now().Add(-time.Hour))}
		testkit.Must(0, records.AddLease(t.Context(), old))
		testkit.Must(0, records.SaveWrite(t.Context(), store.Write{Workspace: "old", ID: "1", State: store.WriteDone}))
		return records.AddGrant(t.Context(), "old", "app", time.Now().Add(-time.Hour))
	}))
	all := schema.BrokerSwept{Tokens: 1, Grants: 1, Requests: 1}
	for i, want := range []schema.BrokerSwept{all, all, {}} {
		if got := testkit.Must(broker.Sweep(t.Context(), b.finder, time.Now().AddDate(1, 0, 0), i > 0)); got != want {
			t.Errorf("sweep %d: %+v", i, got)
		}
	}
	testkit.Must(b.read(reviewer, "a"))
}

func TestTheOperatorLearnsWhatIsInTheWay(t *testing.T) {
	b := newBench(t, `{"version": 2}`, testkit.Files{"a": "a"})
	if grant := testkit.Must(b.Grant(t.Context(), "app", time.Minute)); len(grant.Notes) != 1 {
		t.Errorf("a grant under a read-only policy needs a note: %+v", grant)
	}
	b.register(writable)
	if grant := testkit.Must(b.Grant(t.Context(), "app", time.Minute)); len(grant.Notes) > 0 {
		t.Errorf("%+v", grant)
	}
	b.enter(schema.PhaseReview)
	b.wantError(errorOf(b.Grant(t.Context(), "app", time.Minute)), "task phase --task app --phase coding")
	b.wantError(errorOf(b.Bind(t.Context(), "app", "other", false)), "task finish --task app")
}

func TestADamagedCatalogIsNotTakenForAProjectsStore(t *testing.T) {
	finder := workspace.NewFinderAt(testkit.NewFolder(t, testkit.Files{"broker/catalog.db": "It is no database."}).Dir)
	defer finder.Close()
	_, err := broker.Open(t.Context(), finder)
	if text := fmt.Sprint(workspace.Explain(err)); !strings.HasPrefix(text, "the broker's catalog") || !strings.Contains(text, "register the repositories again") {
		t.Error(text)
	}
}
