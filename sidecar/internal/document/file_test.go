package document_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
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

func TestAFileIsReadUpToItsLimit(t *testing.T) {
	dir := testkit.NewFolder(t, testkit.Files{"large": ""})
	if err := os.Truncate(dir.Path("large"), 64<<20+1); err != nil {
		t.Fatal(err)
	}
	if _, err := document.Read(dir.Path("large")); err == nil || !strings.Contains(err.Error(), "larger than 64 MiB") {
		t.Errorf("got %v", err)
	}
	slot, full := document.Slot{Path: []string{"a", "b"}}, strings.Repeat("#", 256<<10)
	_, atLimit := document.TOML{}.Get(full, slot)
	_, past := document.TOML{}.Get(full+"#", slot)
	_, grown := document.TOML{}.Add(full, slot, "{}", nil)
	if atLimit != nil || strings.Count(fmt.Sprint(past, grown), "larger than 256 KiB") != 2 {
		t.Errorf("got %v, %v and %v", atLimit, past, grown)
	}
}
