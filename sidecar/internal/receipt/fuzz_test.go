package receipt_test

import (
	"path/filepath"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/receipt"
	"loopllm/sidecar/internal/testkit"
)

func FuzzReadBundle(f *testing.F) {
	signed := testkit.Must(receipt.Sign(f.Context(), testkit.Must(receipt.LoadKey(filepath.Join(f.TempDir(), "key.pem"))), schema.Receipt{Tree: "0a", Status: schema.Failed}))
	f.Add(receipt.Bundle([]receipt.Envelope{signed}))
	f.Add([]byte("<<<<<<< ours\n" + signed + ",\n=======\n{}\n>>>>>>> theirs\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		envelopes, _ := receipt.ReadBundle(file)
		for _, envelope := range append(envelopes, receipt.ReadNote(file)...) {
			if opened, err := receipt.Open(t.Context(), envelope); err == nil && (opened.Tree != "0a" || opened.Status != schema.Failed) {
				t.Fatalf("nobody signed %+v", opened)
			}
		}
	})
}
