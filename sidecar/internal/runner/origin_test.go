package runner

import (
	"math/rand/v2"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestOrigin(t *testing.T) {
	testkit.Need(t, "pytest", "node")
	t.Parallel()
	origin := testkit.NewFolder(t, testkit.Files{
		"src/lib.py": "SIDE = 'origin'", "lib.mjs": "", "lib.js": "", "node_modules/dep/index.js": "",
		"go.mod": "module dep\n", ".venv/site-packages/dep.py": "", "copy/site-packages/lib.py": "SIDE = 'copy'",
	})
	pytest := func(body string) testkit.Files {
		return testkit.Files{"src/lib.py": "SIDE = 'root'", "test_a.py": "import sys\ndef test_a(): " + body}
	}
	js := func(body string) testkit.Files { return testkit.Files{"package.json": "{}", "a.test.js": body} }
	for name, c := range map[string]struct {
		scenario
		unproven string
	}{
		"PYTHONPATH is redirected": {scenario: scenario{command: "pytest", env: []string{"PYTHONPATH=" + origin.Path("src")}, files: pytest("import lib; assert lib.SIDE == 'root'")}},
		"a Python dependency":      {scenario: scenario{command: "pytest", files: pytest("sys.path.append('" + origin.Path(".venv/site-packages") + "'); import dep")}},
		"a Node dependency":        {scenario: scenario{command: "node --test", files: js(nodeHeader + "require('" + origin.Path("node_modules/dep") + "');" + greenJS)}},

		"sys.path":          {scenario{command: "pytest", files: pytest("sys.path.append('" + origin.Path("src") + "'); import lib; del sys.modules['lib']")}, "src/lib.py from " + origin.Dir},
		"an installed copy": {scenario{command: "pytest", files: pytest("sys.path.append('" + origin.Path("copy/site-packages") + "'); import lib")}, "lib.py from an installed copy"},
		"no plug-in":        {scenario{command: "env -u PYTHONPATH $(command -p -v pytest || command -v pytest)", files: pytest("pass")}, "without the plug-in"},
		"an ES module":      {scenario{command: "node --test", files: js(nodeHeader + "it('a', () => import('" + origin.Path("lib.mjs") + "'));")}, "lib.mjs from " + origin.Dir},
		"Jest":              {scenario{command: "node_modules/.bin/jest", files: js("require('" + origin.Path("lib.js") + "');" + greenJS)}, "lib.js from " + origin.Dir},
		"Vitest":            {scenario{command: "node_modules/.bin/vitest run --globals --no-cache", files: js("import '" + origin.Path("lib.mjs") + "';" + greenJS)}, "lib.mjs from " + origin.Dir},
		"a Go replace": {scenario{command: "go test", files: testkit.Files{
			"go.mod": "module m\nreplace dep => " + origin.Dir + "\n", "a_test.go": goTest("func TestA(t *testing.T) {}"),
		}}, "go.mod names the working tree"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkout := testkit.NewFolder(t, c.files)
			checkout.LinkNodeModules()
			c.origin = origin.Dir
			got := execute(t, checkout, c.scenario)
			if got.Report.Passed != 1 || !strings.Contains(got.Unproven, c.unproven) || c.unproven == "" && got.Unproven != "" {
				t.Errorf("want %q, got %+v", c.unproven, got)
			}
		})
	}
}

func TestReplacePathTakesOnlyTheFolderItself(t *testing.T) {
	pieces := [][2]string{
		{"/w/app", "/new"}, {"/w/app/src", "/new/src"}, {"-I/w/app", "-I/new"}, {"file:///w/app/a", "file:///new/a"},
		{"/w/apple", "/w/apple"}, {"/w/app-2/x", "/w/app-2/x"}, {"/old/w/app", "/old/w/app"}, {"", ""},
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		var text, want string
		for range random.IntN(6) {
			piece, separator := pieces[random.IntN(len(pieces))], string(" :;\n\"'"[random.IntN(6)])
			text, want = text+separator+piece[0], want+separator+piece[1]
		}
		if got := replacePath(text, "/w/app", "/new"); got != want {
			t.Fatalf("%q became %q, want %q", text, got, want)
		}
	}
}
