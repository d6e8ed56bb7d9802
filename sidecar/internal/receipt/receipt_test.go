package receipt_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	intoto "github.com/in-toto/attestation/go/v1"
	"google.golang.org/protobuf/encoding/protojson"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func sign(t *testing.T, keyFile string, n int) receipt.Envelope {
	return testkit.Must(receipt.Sign(t.Context(), testkit.Must(receipt.LoadKey(keyFile)), schema.Receipt{Tree: fmt.Sprintf("%040x", n), Status: schema.Verified}))
}

func TestStandardToolsReadAReceipt(t *testing.T) {
	testkit.Need(t, "node")
	folder := testkit.NewFolder(t, nil)
	envelope := sign(t, folder.Path("key.pem"), 1)
	var fields struct{ Payload string }
	testkit.Must(0, json.Unmarshal([]byte(envelope), &fields))
	var statement intoto.Statement
	testkit.Must(0, protojson.Unmarshal(testkit.Must(base64.StdEncoding.DecodeString(fields.Payload)), &statement))
	if err := statement.Validate(); err != nil {
		t.Error(err)
	}
	const verify = `const crypto = require("crypto"), e = JSON.parse(process.argv[1]), body = Buffer.from(e.payload, "base64");
		const signed = Buffer.concat([Buffer.from(["DSSEv1", e.payloadType.length, e.payloadType, body.length, ""].join(" ")), body]);
		console.log(String(crypto.verify(null, signed, crypto.createPublicKey(require("fs").readFileSync("key.pem")), Buffer.from(e.signatures[0].sig, "base64"))))`
	if got := folder.Run("node", "-e", verify, string(envelope)); got != "true" {
		t.Errorf("Node says %s", got)
	}
}

func TestProcessesThatNeedAKeyAtOnceGetTheSame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "key.pem")
	signers := make([]string, 8)
	var group sync.WaitGroup
	for i := range signers {
		group.Go(func() { signers[i] = testkit.Must(receipt.LoadKey(path)).Signer() })
	}
	group.Wait()
	if len(slices.Compact(signers)) != 1 {
		t.Errorf("%q", signers)
	}
}

func TestNoEditedReceiptOpensAsAnother(t *testing.T) {
	envelope := sign(t, filepath.Join(t.TempDir(), "key.pem"), 1)
	want := fmt.Sprint(testkit.Must(receipt.Open(t.Context(), envelope)).Receipt)
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		edited := []byte(envelope)
		edited[random.IntN(len(edited))] = byte(' ' + random.IntN(95))
		if got, err := receipt.Open(t.Context(), receipt.Envelope(edited)); err == nil && fmt.Sprint(got.Receipt) != want {
			t.Fatalf("%s opened", edited)
		}
	}
}

func TestBundlesAreSetsAndAConflictReadsAsTheirUnion(t *testing.T) {
	key := filepath.Join(t.TempDir(), "key.pem")
	var all []receipt.Envelope
	for n := range 8 {
		all = append(all, sign(t, key, n))
	}
	random := rand.New(rand.NewPCG(7, 8))
	some := func() (picked []receipt.Envelope) {
		for range random.IntN(6) {
			picked = append(picked, all[random.IntN(len(all))])
		}
		return picked
	}
	for range 200 {
		ours, theirs := some(), some()
		want := string(receipt.Bundle(slices.Concat(theirs, ours)))
		conflict := fmt.Sprintf("<<<<<<< ours\n%s=======\n%s>>>>>>> theirs\n", receipt.Bundle(ours), receipt.Bundle(theirs))
		if got := string(receipt.Bundle(receipt.ReadConflict([]byte(strings.ReplaceAll(conflict, "\n", "\r\n"))))); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		if got := string(receipt.Bundle(testkit.Must(receipt.ReadBundle([]byte(want))))); got != want {
			t.Fatalf("read back %s, want %s", got, want)
		}
	}
}

func TestLocalPathsAreRemovedAndOthersKept(t *testing.T) {
	for run, want := range map[string]string{
		"go test ./... 2>/dev/null":               "go test ./... 2>/dev/null",
		"curl https://example.com/a/b && cat a/b": "curl https://example.com/a/b && cat a/b",
		"a {/home/a x@/home/b ~me/c //host/d":     "a {[path] x@[path] [path] [path]",
		"/repo/bin/x --out=/tmp/a":                "./bin/x --out=[path]",
		`PATH=bin:/opt/x cc -I/opt/y "~/z" C:\a`:  `PATH=bin:[path] cc -I[path] "[path]" [path]`,
	} {
		verdict := schema.Verdict{Root: "/repo", Checks: []schema.CheckResult{{Run: run}}}
		if got := receipt.Describe(schema.Receipt{}, verdict).Checks[0].Run; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
