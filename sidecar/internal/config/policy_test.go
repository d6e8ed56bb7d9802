package config_test

import (
	"reflect"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
)

func TestPolicyAsPeopleWriteIt(t *testing.T) {
	file, err := config.Parse([]byte("\uFEFFPolicy:\r\n  guarded_paths: {Mode: Blocking, paths: [/infra/]} # ours\r\n  size: {max_lines: 400}\r\n  linked_issue: off\r\n"))
	want := schema.PullPolicy{
		GuardedPaths: schema.GuardedPaths{Mode: schema.ModeBlocking, Paths: []string{"infra"}},
		Size:         schema.SizeLimit{Mode: schema.ModeAdvisory, MaxLines: 400}, LinkedIssue: schema.ModeOff,
	}
	if err != nil || !reflect.DeepEqual(file.Policy, want) {
		t.Fatalf("got %+v, %v", file, err)
	}
}

func TestABadPolicyNamesItsLineAndCause(t *testing.T) {
	for rule, cause := range map[string]string{
		"linked_issue: required":          "off, advisory or blocking",
		"size: {mode: blocking}":          "needs max_files or max_lines",
		"size: {max_lines: -1}":           "negative",
		"size: {max_lines: many}":         "many",
		"guarded_paths: {paths: ['../']}": "not a glob inside",
		"guarded: {}":                     "unknown key",
	} {
		if _, err := config.Parse([]byte("policy:\n  " + rule + "\n")); err == nil || !strings.Contains(err.Error(), "line 2") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", rule, err)
		}
	}
}
