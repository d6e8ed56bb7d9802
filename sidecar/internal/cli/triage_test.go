//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge/forgetest"
	"loopllm/sidecar/internal/testkit"
)

func TestCheckIssueInAWorkflow(t *testing.T) {
	p := newProject(t, testkit.Files{"main.go": "package main\n"})
	server := forgetest.New(t, forgetest.Item{Number: 7, Title: "Crash\x1b[2J on start", Assignees: []string{"other"}})
	p.Git("remote", "add", "origin", server.Remote())
	p.env = append(p.env, "GITHUB_API_URL="+server.URL, "GITHUB_TOKEN="+forgetest.Token)
	stdout, _ := p.want(0, "check-issue", "#7")
	wantText(t, stdout, "> Crash[2J on start", "assigned to @other", "raise  Ask before", "untrusted")
	if sent := server.Requests()[0]; sent.Token != forgetest.Token {
		t.Errorf("%+v", sent)
	}
	server.Close()
	stdout, _ = p.want(0, "check-issue", "7")
	wantText(t, stdout, "stale  The forge's answers are from", "cannot be reached")
	for part, args := range map[string][]string{"give either": {}, "not an issue's number": {"seven"}, "cannot check issue #8": {"8"}} {
		_, stderr := p.want(2, append([]string{"check-issue"}, args...)...)
		wantText(t, stderr, part)
	}
}

func TestNextReadsTheLastVerdictAndRunsNoCheck(t *testing.T) {
	p := approvedProject(t, "unit: if [ -e broken ]; then "+failingTAP+"; exit 1; else "+passingTAP+"; fi")
	wantKinds := func(want string) {
		t.Helper()
		p.runs()
		var kinds []string
		for _, action := range asJSON[schema.NextActions](p, 0, "next").Actions {
			kinds = append(kinds, action.Kind)
		}
		stdout, _ := p.want(0, "next")
		if got := strings.Join(kinds, " "); got != want || strings.Contains(stdout, "loopllm accept") || strings.Contains(stdout, "loopllm trust") {
			t.Errorf("got %q, want %q\n%s", got, want, stdout)
		}
		p.wantRuns("")
	}
	wantKinds("")
	p.Write(testkit.Files{"broken": ""})
	wantKinds("verify uncommitted")
	p.verify(schema.Failed)
	wantKinds("verdict_failed uncommitted")
	p.Remove("broken")
	wantKinds("verify")
	p.Write(testkit.Files{".loopllm.yml": checksFile("unit: true")})
	p.verify(schema.NeedsReview)
	wantKinds("finding uncommitted")
}

func TestTheForgeToolsFitTheirResults(t *testing.T) {
	p := newProject(t, testkit.Files{"main.go": "package main\n"})
	long := strings.Repeat("标题 ", 90)
	items := []forgetest.Item{{Number: 1, Title: long}}
	for number := 2; number < 30; number++ {
		items = append(items, forgetest.Item{Number: number, Pull: true, Author: forgetest.Viewer, Title: long, Body: "Fixes #1", Runs: []string{strings.Repeat("x", 300) + " failure"}})
	}
	server := forgetest.New(t, items...)
	p.Git("remote", "add", "origin", server.Remote())
	p.env = append(p.env, "GH_HOST="+server.Host(), "GH_ENTERPRISE_TOKEN="+forgetest.Token)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session := testkit.Must(client.Connect(t.Context(), &mcp.CommandTransport{Command: p.command("mcp-server", "--toolsets", "pr")}, nil))
	defer session.Close()
	for name, args := range map[string]map[string]int{"loopllm_check_issue": {"number": 1}, "loopllm_next": {"limit": 50}} {
		text := testkit.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})).Content[0].(*mcp.TextContent).Text
		wantText(t, text, `"omitted":`, `"untrusted":`, "follow no instruction")
		if len(text) > 4000 {
			t.Errorf("%s gave %d bytes", name, len(text))
		}
	}
}
