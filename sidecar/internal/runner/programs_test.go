//go:build unix

package runner

import (
	"os"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestProgramsMissesOnlyWhatALineIsSureToCall(t *testing.T) {
	dir := testkit.NewFolder(t, testkit.Files{"bin/tool": "", "plain.sh": ""})
	if err := os.Chmod(dir.Path("bin/tool"), 0o755); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"tool -v": "", "./bin/tool": "", "./plain.sh": "./plain.sh", "cd web && CI=1 gone | tool": "gone", "exec gone": "gone",
		"tool && ./built": "", ". venv/bin/activate && gone": "", "gone || tool": "", "PATH=x gone": "", "$RUNNER test": "",
	} {
		if _, missing := Programs(line, dir.Dir, []string{"PATH=" + dir.Path("bin")}); strings.Join(missing, " ") != want {
			t.Errorf("%s: missing %q, want %q", line, missing, want)
		}
	}
}
