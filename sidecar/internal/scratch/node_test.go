package scratch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func workspace(t *testing.T, version string) testkit.Folder {
	return testkit.NewRepo(t, testkit.Files{
		".gitignore":                "node_modules\ndist/\n",
		"package.json":              `{"private": true, "workspaces": ["packages/*"]}`,
		"pnpm-workspace.yaml":       "packages: [packages/*]\nverifyDepsBeforeRun: install\n",
		"packages/lib/package.json": `{"name": "@shop/lib", "version": "1.0.0", "bin": {"side": "bin.js"}}`,
		"packages/lib/index.js":     "module.exports = 'base';",
		"packages/lib/bin.js":       "#!/usr/bin/env node\nconsole.log(require('./index.js'));",
		"packages/app/package.json": `{"name": "app", "dependencies": {"@shop/lib": "` + version + `"}, "scripts": {"test": "side | grep base && node --test"}}`,
		"packages/app/a.test.js": `require('node:test')('side', () => {
			require('assert').equal(require('@shop/lib'), 'base');
			require('fs').mkdirSync('node_modules/.cache/tool', { recursive: true });
		});`,
	})
}

var newLibrary = testkit.Files{"packages/lib/index.js": "module.exports = 'new';", "packages/app/node_modules/.cache/old": ""}

func TestPnpmWorkspace(t *testing.T) {
	pnpm := filepath.Join(testkit.ProjectRoot(), "node_modules", ".bin", "pnpm")
	testkit.Need(t, "node", pnpm)
	t.Parallel()
	origin := workspace(t, "workspace:*")
	origin.Run(pnpm, "install", "--offline")
	origin.Commit("lock")
	origin.Write(newLibrary)
	newStage(t, origin, t.TempDir(), false).mustPass("'"+pnpm+"' -r test", 1)

	origin = workspace(t, "workspace:*")
	origin.Write(testkit.Files{"packages/lib/dist/index.js": ""})
	if got := newStage(t, origin, t.TempDir(), false).unproven; !strings.HasPrefix(got, "packages/lib/dist/index.js is ignored code") {
		t.Errorf("a stale build: %q", got)
	}
	if s := newStage(t, origin, t.TempDir(), true); s.unproven != "" || !exists(s.checkout.Path("packages/lib/dist/index.js")) {
		t.Errorf("a build of the same code: %q", s.unproven)
	}
}

func TestNpmWorkspace(t *testing.T) {
	testkit.Need(t, "npm")
	t.Parallel()
	origin := workspace(t, "*")
	origin.Run("npm", "install", "--offline", "--no-audit")
	origin.Write(newLibrary)
	newStage(t, origin, t.TempDir(), false).mustPass("npm test -w app", 1)
}

func TestLinkedNodeModules(t *testing.T) {
	t.Parallel()
	origin := testkit.NewRepo(t, testkit.Files{".gitignore": "node_modules\n", "package.json": "{}", "a.test.js": "it('works', () => {});"})
	origin.LinkNodeModules()
	s := newStage(t, origin, t.TempDir(), false)
	s.mustPass("node_modules/.bin/jest && node_modules/.bin/vitest run --globals && node_modules/.bin/mocha a.test.js", 3)
	if info, err := os.Lstat(s.checkout.Path("node_modules")); err != nil || !info.IsDir() || !exists(s.checkout.Path("node_modules/.vite")) {
		t.Errorf("Vitest's cache is not in a folder of the checkout's own: %v", err)
	}
}
