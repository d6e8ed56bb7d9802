//go:build unix

package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestInputPastALimitIsRefusedByName(t *testing.T) {
	const overMessage = 17 << 20
	long, deep := `{"a": "`+strings.Repeat("x", overMessage)+`"}`, `{"a": `+strings.Repeat("[", 500_000)
	var keys strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&keys, "K%d: v, ", i)
	}
	for _, each := range []struct{ command, file, input, want string }{
		{"hook", "", long, "at most 16 MiB"},
		{"mcp-server", "", long, "at most 16 MiB"},
		{"rpc", "", fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(long), long), "over 16 MiB"},
		{"config", ".loopllm.yml", "checks: [{name: a, run: b, env: {" + keys.String() + "}}]", "over 1,000 keys"},
		{"verify", "state/config.yml", strings.Repeat("# note\n", 10_000), "over 64 KiB"},
		{"audit-gate --since HEAD", ".loopllm/audit.json", `{"version": 1, "receipts": [` + strings.Repeat("1,", 1<<20) + "1]}", "over 1,000,000 values"},
		{"install-mcp --ide cursor", "user/.cursor/mcp.json", deep, "deeper than 1,000 levels"},
		{"broker repository add --repository a --repo . --policy policy.json", "policy.json", deep, "deeper than 1,000 levels"},
	} {
		t.Run(each.command, func(t *testing.T) {
			p := switchedProject(t)
			p.env = append(p.env, "HOME="+p.Path("user"), "LOOPLLM_HOME="+p.Path("state"))
			cmd := p.command(strings.Fields(each.command)...)
			if each.file == "" {
				cmd.Stdin = strings.NewReader(each.input)
			} else {
				p.Write(testkit.Files{each.file: each.input})
			}
			out, err := cmd.CombinedOutput()
			if wantText(t, string(out), each.want); err == nil && each.command != "hook" {
				t.Error("it exited 0")
			}
		})
	}
}
