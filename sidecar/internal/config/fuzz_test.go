package config_test

import (
	"reflect"
	"strings"
	"testing"

	"loopllm/sidecar/internal/config"
)

func FuzzParse(f *testing.F) {
	f.Add("checks:\n  - name: unit\n    run: go test ./...\n    paths: ['**/*.go']\n    env: {A: b}\n    timeout: 5m\nsigners: [a]\nhook_wait: 20s\n")
	f.Add("checks:\n  - &a {name: a, run: b, kind: command, dir: x, report: r.xml}\n  - <<: *a\n    name: c\nrules: {hollow_test: off}\npolicy: {}\n---\n")
	f.Add("<<: [{checks: []}, {rules: {a: review}}]\n")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := config.Parse([]byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), config.FileName) {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		// An approval's checks are normalised again, and must still equal the file's.
		if again := config.Normalise(parsed.Checks); len(again) > 0 && !reflect.DeepEqual(again, parsed.Checks) {
			t.Fatalf("%+v becomes %+v", parsed.Checks, again)
		}
		for _, check := range parsed.Checks {
			if limit, err := config.Timeout(check); err != nil || limit <= 0 || check.Name == "" || check.Run == "" {
				t.Fatalf("%+v cannot be run", check)
			}
		}
	})
}
