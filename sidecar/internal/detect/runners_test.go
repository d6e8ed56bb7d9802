package detect

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/testkit"
)

// Each project has a test that writes the file "ran".
func TestDetectedCommandsRunTheTestsAndEnd(t *testing.T) {
	const (
		jsBody = `("a", () => { require("fs").writeFileSync("ran", "yes") })`
		pyCase = "import unittest, calc\nclass A(unittest.TestCase):\n    def test_a(self):\n        with open('ran', 'w') as f: f.write('yes')\n"
	)
	node := func(script, test string) files {
		return merged(withScripts(`"test":"`+script+`"`), files{"a.test.js": test + jsBody})
	}
	for _, project := range []struct {
		name, needs string
		files       files
	}{
		{"jest --watch", "npm", node("jest --watch", "test")},
		{"jest --watchAll", "npm", node("jest --watchAll", "test")},
		{"vitest", "npm", node("vitest --globals", "test")},
		{"vitest --watch", "npm", node("vitest --globals --watch", "test")},
		{"vitest watch", "npm", node("vitest watch --globals", "test")},
		{"mocha -w", "npm", node("mocha -w a.test.js", "it")},
		{"node --watch", "npm", node("node --test --watch", `require("node:test")`)},
		{"flat pytest", "pytest", files{"calc.py": "", "tests/test_a.py": pyCase}},
		{"tests.py", "pytest", files{"calc.py": "", "tests.py": pyCase}},
		{"unittest in a folder", "python3", files{"src/calc.py": "", "tests/unit/a_test.py": pyCase}},
		{"unittest in a package", "python3", files{"calc.py": "", "tests/__init__.py": "", "tests/test_a.py": pyCase}},
		{"outside go.work", "go", files{
			"go.work": "go 1.21\nuse ./lib", "lib/go.mod": "module lib\ngo 1.21", "go.mod": "module a\ngo 1.21",
			"a_test.go": `package a; import ("os"; "testing"); func TestA(*testing.T) { os.WriteFile("ran", []byte("yes"), 0o600) }`,
		}},
	} {
		t.Run(project.name, func(t *testing.T) {
			testkit.Need(t, "sh", project.needs)
			folder := testkit.NewFolder(t, project.files)
			searchPath := os.Getenv("PATH")
			switch project.needs {
			case "npm":
				folder.LinkNodeModules()
			case "python3":
				searchPath = "" // hides pytest
			}
			checks, _ := detectIn(folder, project.files, searchPath)
			if len(checks) != 1 {
				t.Fatalf("checks = %+v, want one", checks)
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			cmd := exec.CommandContext(ctx, "sh", "-c", checks[0].Run)
			cmd.Dir, cmd.Env, cmd.WaitDelay = folder.Dir, os.Environ(), time.Second
			for name, value := range checks[0].Env {
				cmd.Env = append(cmd.Env, name+"="+value)
			}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", summary(checks[0]), err, out)
			}
			if got := folder.Read("ran"); !strings.Contains(got, "yes") {
				t.Errorf("%s did not run the test", summary(checks[0]))
			}
		})
	}
}
