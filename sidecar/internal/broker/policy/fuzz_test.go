package policy_test

import (
	"testing"

	"loopllm/sidecar/internal/broker/policy"
)

func FuzzParse(f *testing.F) {
	f.Add(`{"version": 2, "read": {"include": ["**"], "exclude": ["a/*"]}, "write": {"include": ["src/**"]}, "dotfiles": [".github/**"], // why
		"create": {"directories": ["src"], "extensions": [".go"]}, "checks": ["unit", {"id": "lint"}], "limits": {"page_lines": 5}}`, "src/a.go")
	f.Add(`{"files": ["a.py"], "editable": ["a.py"], "creatable": ["b.py"], "tests": []}`, "a.py")
	f.Fuzz(func(t *testing.T, text, name string) {
		file, err := policy.Parse([]byte(text))
		if err != nil {
			return
		}
		rules := policy.Compile(file, nil)
		if policy.CheckPath(name) == nil && rules.MayWrite(name) && !rules.MayRead(name) {
			t.Fatalf("%q may be written and not read", name)
		}
		if _, err := rules.MayCreate(".git/config"); err == nil || rules.MayRead(".git/config") {
			t.Fatal("it lets a client into .git")
		}
	})
}
