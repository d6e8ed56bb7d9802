//go:build unix

package plan_test

import (
	"os"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plan"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type node = schema.NodeSpec

func after(id string, dependencies ...string) node { return node{ID: id, Dependencies: dependencies} }

// agent is one server in one folder.
type agent struct {
	testkit.Folder
	*plan.Engine
	t  *testing.T
	ws *workspace.Workspace
	id string
}

func agentIn(t *testing.T, folder testkit.Folder) *agent {
	finder := testkit.Must(workspace.NewFinder(""))
	a := &agent{Folder: folder, Engine: plan.New(finder), t: t, ws: testkit.Must(finder.Open(t.Context(), folder.Dir))}
	t.Cleanup(func() { a.Close(); finder.Close() })
	return a
}

func outsideRepository(t *testing.T) *agent { return agentIn(t, testkit.NewFolder(t, nil)) }

// inRepository has two checks, each of which fails while its folder has a bug.
func inRepository(t *testing.T, files testkit.Files) *agent {
	if files[".loopllm.yml"] == "" {
		files[".loopllm.yml"] = `checks:
  - {name: api, run: test ! -e api/bug, kind: command}
  - {name: web, run: test ! -e web/bug, kind: command}
`
	}
	a := agentIn(t, testkit.NewRepo(t, files))
	testkit.Must(setup.Init(t.Context(), a.ws.Place, setup.Consent{FirstTime: true}))
	a.Commit("list the signer")
	return a
}

// colleague works on the same plan from another server.
func (a *agent) colleague(folder testkit.Folder) *agent {
	other := agentIn(a.t, folder)
	other.id = a.id
	return other
}

func (a *agent) tryCompile(nodes ...node) (schema.DagCompiled, error) {
	compiled, err := a.Compile(a.t.Context(), a.ws, schema.DagCompileArgs{Goal: "mend the shop", Nodes: nodes}, plan.Splitter{})
	a.id = compiled.RunID
	return compiled, err
}

func (a *agent) compile(nodes ...node) { testkit.Must(a.tryCompile(nodes...)) }

func (a *agent) ready(args schema.DagReadyArgs) string {
	args.RunID = a.id
	var ids []string
	for _, each := range testkit.Must(a.Ready(a.t.Context(), args)).Frontier {
		ids = append(ids, each.NodeID)
	}
	return strings.Join(ids, " ")
}

func (a *agent) trySubmit(args schema.DagSubmitArgs) (schema.DagSubmitted, error) {
	args.RunID = a.id
	return a.Submit(a.t.Context(), a.ws, args, verify.Request{})
}

// submit wants a pass on that evidence, or with "" no pass.
func (a *agent) submit(id, text string, status schema.Status, evidence schema.NodeEvidence) schema.DagSubmitted {
	a.t.Helper()
	result := testkit.Must(a.trySubmit(schema.DagSubmitArgs{NodeID: id, StepOutput: text}))
	if result.Status != status || result.Evidence != evidence || result.Accepted != (evidence != "") {
		a.t.Fatalf("%s: got %+v, want %s on %q", id, result, status, evidence)
	}
	return result
}

func (a *agent) refuses(id, want string) {
	a.t.Helper()
	_, err := a.trySubmit(schema.DagSubmitArgs{NodeID: id, StepOutput: "done"})
	wantError(a.t, err, want)
}

func (a *agent) status() schema.Dag {
	return testkit.Must(a.Status(a.t.Context(), schema.DagStatusArgs{RunID: a.id}))
}

func (a *agent) merge() (schema.DagMerged, error) {
	return a.Merge(a.t.Context(), a.ws, schema.DagMergeArgs{RunID: a.id}, verify.Request{})
}

func (a *agent) receipts(tree string) int {
	return len(testkit.Must(a.ws.Store.Receipts(a.t.Context(), []string{tree})))
}

func yes(schema.Question) (bool, error) { return true, nil }

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}
