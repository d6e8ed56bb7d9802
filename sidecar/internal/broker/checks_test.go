//go:build unix

package broker_test

import (
	"encoding/json"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
)

func TestAVerdictNamesNoDeniedFile(t *testing.T) {
	b := newBench(t, `{"version": 2, "read": {"exclude": ["private"]}, "checks": ["unit"]}`, testkit.Files{
		".loopllm.yml":      "checks:\n  - {name: unit, run: sh check.sh, kind: command}\n",
		"check.sh":          "if test -e restless; then echo more >> private/merger.md; fi\n",
		"private/merger.md": "",
	})
	testkit.Must(setup.Init(t.Context(), testkit.Must(b.finder.Locate(t.Context(), b.repo.Dir)), setup.Consent{FirstTime: true}))
	b.repo.Commit("list the signer")
	b.bind()
	token := b.open(schema.BrokerCode)
	run := func(want schema.Status) schema.BrokerTested {
		t.Helper()
		tested := testkit.Must(b.runTests(token, ""))
		if text := string(testkit.Must(json.Marshal(tested))); tested.Status != want || strings.Contains(text, "merger") {
			t.Errorf("want %s and no denied name: %s", want, text)
		}
		return tested
	}
	b.repo.Write(testkit.Files{"private/merger/go.mod": "module m\n", "private/merger/m_test.go": "package m\n"})
	if tested := run(schema.Verified); len(tested.NotChecked) != 1 {
		t.Errorf("it should still say that something was not checked: %+v", tested.NotChecked)
	}
	b.repo.Write(testkit.Files{"restless": ""})
	run(schema.Unverified)
}
