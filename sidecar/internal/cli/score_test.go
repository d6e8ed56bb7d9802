//go:build unix

package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestScoreReadsAnyEncodingOutsideARepository(t *testing.T) {
	p := newProject(t, nil).in(testkit.NewFolder(t, nil))
	const text = "añade reintentos a download();\nlanza tras 3 intentos"
	want := asJSON[schema.PromptScore](p, 0, "score", text)
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	for i, input := range []string{text, "\ufeff" + windows, testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows))} {
		cmd := p.command("score", "-")
		cmd.Stdin = strings.NewReader(input)
		wantText(t, string(testkit.Must(cmd.Output())), want.Gauge, want.Suggestions[0])

		var status schema.ScoreStatus
		testkit.Must(0, json.Unmarshal(testkit.Must(os.ReadFile(asJSON[schema.Paths](p, 0, "paths").Status)), &status))
		if status.Data.PromptID != int64(i+2) || status.Data.Dimensions != want.Dimensions || status.Data.Route != schema.RouteScore {
			t.Errorf("got %+v, want %+v", status, want)
		}
	}
	_, stderr := p.want(2, "score", "-")
	wantText(t, stderr, "empty")
}

func TestScoreNamesAMissingFileAsText(t *testing.T) {
	p := newProject(t, testkit.Files{"main.go": ""})
	stdout, _ := p.want(0, "score", "fix", "src/\u202eevil.go")
	wantText(t, stdout, `Not in this repository: `+"`"+`src/\u202eevil.go`)
}
