//go:build unix

package broker_test

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

func TestMain(m *testing.M) {
	if order := os.Getenv(crashVariable); order != "" {
		writeAndDie(order)
	}
	os.Exit(testkit.Main(m))
}

func errorOf[T any](_ T, err error) error { return err }

const writable = `{"version": 2, "write": {"include": ["**"]}, "create": {"directories": ["."]}}`

// bench is a broker with one repository and one task, both named app.
type bench struct {
	*broker.Broker
	t          *testing.T
	repo, home testkit.Folder
	finder     *workspace.Finder
}

func newBench(t *testing.T, policy string, files testkit.Files) bench {
	t.Parallel()
	return newSerialBench(t, policy, files)
}

// newSerialBench is for a test that changes the environment.
func newSerialBench(t *testing.T, policy string, files testkit.Files) bench {
	b := bench{t: t, repo: testkit.NewRepo(t, files), home: testkit.NewFolder(t, nil)}
	b.finder = workspace.NewFinderAt(b.home.Dir)
	b.Broker = testkit.Must(broker.Open(t.Context(), b.finder))
	t.Cleanup(func() { b.Close(); b.finder.Close() })
	b.register(policy)
	b.bind()
	return b
}

func (b bench) register(policy string) {
	b.home.Write(testkit.Files{"policy.json": policy})
	testkit.Must(b.Add(b.t.Context(), "app", b.repo.Dir, b.home.Path("policy.json")))
}

func (b bench) bind() { testkit.Must(b.Bind(b.t.Context(), "app", "app", false)) }

func (b bench) enter(phase schema.BrokerPhase) schema.BrokerTask {
	return testkit.Must(b.SetPhase(b.t.Context(), "app", phase, ""))
}

func (b bench) grant() string {
	return testkit.Must(b.Grant(b.t.Context(), "app", time.Minute)).WriteGrant
}

func (b bench) tryOpen(mode schema.BrokerMode, grant string) (schema.BrokerOpened, error) {
	return b.OpenWorkspace(b.t.Context(), schema.BrokerOpenArgs{RepositoryID: "app", TaskID: "app", Mode: mode, RequestID: rand.Text(), WriteGrant: grant})
}

// open does what the operator must for a mode, and returns a token.
func (b bench) open(mode schema.BrokerMode) string {
	var grant string
	switch mode {
	case schema.BrokerCode:
		grant = b.grant()
	case schema.BrokerReview:
		b.enter(schema.PhaseReview)
	}
	return testkit.Must(b.tryOpen(mode, grant)).WorkspaceToken
}

func (b bench) read(token, path string) (schema.BrokerRead, error) {
	return b.Read(b.t.Context(), schema.BrokerReadArgs{WorkspaceToken: token, Path: path})
}

func (b bench) editArgs(token, path, old, replacement string) schema.BrokerEditArgs {
	return schema.BrokerEditArgs{
		WorkspaceToken: token, Path: path, OldText: old, NewText: replacement, ExpectedSHA256: testkit.Must(b.read(token, path)).SHA256, RequestID: rand.Text(),
	}
}

func (b bench) wantError(err error, part string) {
	b.t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		b.t.Errorf("got %v, want an error with %q", err, part)
	}
}

func (b bench) runTests(token, suite string) (schema.BrokerTested, error) {
	return b.RunTests(b.t.Context(), schema.BrokerTestArgs{WorkspaceToken: token, Suite: suite}, verify.Request{})
}
