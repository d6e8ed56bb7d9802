package document_test

import (
	"errors"
	"testing"

	"loopllm/sidecar/internal/document"
	"loopllm/sidecar/internal/testkit"
)

func TestAWriteSinceTheReadIsNotOverwritten(t *testing.T) {
	dir := testkit.NewFolder(t, testkit.Files{"old": "read"})
	for _, name := range []string{"old", "new"} {
		file, err := document.Read(dir.Path(name))
		if err != nil {
			t.Fatal(err)
		}
		dir.Write(testkit.Files{name: "theirs"})
		if !errors.Is(file.Write("ours"), document.ErrChanged) || !errors.Is(file.Delete(), document.ErrChanged) || dir.Read(name) != "theirs" {
			t.Errorf("%s: the other program's write was lost", name)
		}
	}
}
