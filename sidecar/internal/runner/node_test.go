package runner

import (
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

const (
	greenJS = "it('works', () => {});\n"
	redJS   = `describe('cart', () => {
  it('adds', () => {});
  it('totals', () => {
    throw new Error('wrong total');
  });
  it.skip('later', () => {});
});
`
	failingHook = "describe('db', () => {\n  afterAll(() => { throw new Error('no db'); });\n  it('reads', () => {});\n});\n"
	nodeHeader  = "const { describe, it, after: afterAll } = require('node:test'); "
	mochaHeader = "const afterAll = after; "
)

func script(command string) string { return `{"scripts": {"test": "` + command + `"}}` }

// everyRunner are the scenarios that all JavaScript runners share.
func everyRunner(source, command, header string) []scenario {
	project := func(body string) testkit.Files {
		return testkit.Files{"package.json": script(command), "test/a.test.js": header + body}
	}
	return []scenario{
		{
			name: "red", command: "npm test", files: project(redJS), counts: [4]int{1, 1, 1}, source: source, log: "wrong total",
			failures: []string{"test/a.test.js:4 cart > totals: wrong total"}, passing: []string{"test/a.test.js cart > adds"},
		},
		{name: "green", command: "npm test | tail -n 30", files: project(greenJS), counts: [4]int{1}, source: source, exitsZero: true},
		{
			name: "failing hook", command: "npm test || true", files: project(failingHook), counts: [4]int{1, 0, 0, 1}, source: source, exitsZero: true,
			failures: []string{"test/a.test.js:2 : no db"},
		},
		{
			name: "load error", command: "npm test", files: project("\nthrow new Error('cannot load');"), counts: [4]int{3: 1}, source: source,
			failures: []string{"test/a.test.js:2 : cannot load"},
		},
	}
}

func TestNodeTest(t *testing.T) {
	testkit.Need(t, "node", "npm")
	play(t, nil, append(everyRunner("node:test", "node --test", nodeHeader), []scenario{
		{
			name: "its own reporters", command: "node --test --test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=r.xml",
			report: "r.xml", files: testkit.Files{"a.test.js": nodeHeader + redJS}, counts: [4]int{1, 1, 1}, source: "node:test",
		},
		{
			name: "only the end is shown", command: "node --test | tail -n 20", files: testkit.Files{"a.test.js": nodeHeader + strings.Repeat(greenJS, 20)},
			counts: [4]int{20}, source: "node:test", exitsZero: true,
		},
		{
			name: "subtests and todo", command: "node --test", counts: [4]int{2, 0, 1}, source: "node:test", exitsZero: true, passing: []string{"a.test.js outer > inner"},
			files: testkit.Files{"a.test.js": nodeHeader + "it('outer', (t) => t.test('inner', () => {})); it('soon', { todo: true }, () => { throw 1; });"},
		},
		{name: "a file with no test", command: "node --test", files: testkit.Files{"a.test.js": ""}, counts: [4]int{2: 1}, source: "node:test", exitsZero: true},
		{
			name: "early exit", command: "node --test", counts: [4]int{1, 0, 1}, source: "node:test", incomplete: true, exitsZero: true,
			files: testkit.Files{"a.test.js": nodeHeader + greenJS, "b.test.js": nodeHeader + "it('exits', () => process.exit(0));"},
		},
		{
			name: "forced exit", command: "node --test --test-force-exit", counts: [4]int{1}, source: "node:test", exitsZero: true,
			files: testkit.Files{"a.test.js": nodeHeader + greenJS + "setInterval(() => {}, 1000);"},
		},
		{
			name: "unhandled rejection", command: "node --test", counts: [4]int{1, 0, 0, 1}, source: "node:test", failures: []string{"a.test.js:: too late"},
			files: testkit.Files{"a.test.js": nodeHeader + "it('leaks', () => { setTimeout(() => Promise.reject(new Error('too late')), 20); });"},
		},
		{name: "runner not installed", command: "npm test", files: testkit.Files{"package.json": script("no-such-jest")}, missing: "no-such-jest"},
	}...))
}

func TestJest(t *testing.T) {
	play(t, testkit.Folder.LinkNodeModules, append(everyRunner("Jest", "jest", ""), []scenario{
		{
			name: "its own reporter and NODE_OPTIONS", command: "npm test", counts: [4]int{1}, source: "Jest", exitsZero: true, log: "mine",
			files: testkit.Files{
				"package.json": script("NODE_OPTIONS=--no-warnings jest"), "a.test.js": greenJS,
				"jest.config.js": "module.exports = { reporters: ['./mine.js'] };",
				"mine.js":        "module.exports = class { onRunComplete() { console.log('mine'); } };",
			},
		},
		{
			name: "early exit", command: "npm test", source: "Jest", incomplete: true, exitsZero: true,
			files: testkit.Files{"package.json": script("jest"), "a.test.js": "it('exits', () => process.exit(0));"},
		},
		{name: "no tests", command: "npm test", files: testkit.Files{"package.json": script("jest --passWithNoTests")}, source: "Jest", exitsZero: true},
		{
			name: "two runners", command: "npm test", counts: [4]int{2, 1, 1}, source: "Jest, Mocha",
			files: testkit.Files{"package.json": script("jest && mocha m.js"), "a.test.js": greenJS, "m.js": redJS},
		},
	}...))
}

func TestVitest(t *testing.T) {
	play(t, testkit.Folder.LinkNodeModules, append(everyRunner("Vitest", "vitest run --globals --no-cache", ""), []scenario{
		{
			name: "its own reporter", command: "npm test", report: "r.xml", counts: [4]int{1, 1, 1}, source: "Vitest",
			files: testkit.Files{"package.json": script("vitest run --globals --no-cache --reporter=junit --outputFile=r.xml"), "a.test.js": redJS},
		},
		{
			name: "unhandled rejection", command: "npm test", counts: [4]int{1, 0, 0, 1}, source: "Vitest", failures: []string{"a.test.js:1 : too late"},
			files: testkit.Files{
				"package.json": script("vitest run --globals --no-cache"),
				"a.test.js":    "it('leaks', async () => { Promise.reject(new Error('too late')); await new Promise((r) => setTimeout(r, 20)); });",
			},
		},
	}...))
}

func TestMocha(t *testing.T) {
	const mocha = "node_modules/.bin/mocha "
	play(t, testkit.Folder.LinkNodeModules, append(everyRunner("Mocha", "mocha", mochaHeader), []scenario{
		{
			name: "parallel, in a child process", command: mocha + "--no-warnings --parallel --jobs 2 a.js b.js", files: testkit.Files{"a.js": redJS, "b.js": greenJS},
			counts: [4]int{2, 1, 1}, source: "Mocha", failures: []string{"a.js:4 cart > totals"}, passing: []string{"a.js cart > adds"},
		},
		{name: "TAP reporter", command: mocha + "-R tap a.js", files: testkit.Files{"a.js": redJS}, counts: [4]int{1, 1, 1}, source: "Mocha"},
		{name: "dry run", command: mocha + "--dry-run a.js", files: testkit.Files{"a.js": greenJS}, counts: [4]int{2: 1}, source: "Mocha", exitsZero: true},
		{
			name: "early exit", command: mocha + "a.js", files: testkit.Files{"a.js": greenJS + "it('exits', () => process.exit(0));"},
			counts: [4]int{1}, source: "Mocha", incomplete: true, exitsZero: true,
		},
		{
			name: "a test runs mocha", command: mocha + "a.js", counts: [4]int{1}, source: "Mocha", exitsZero: true, log: "wrong total",
			files: testkit.Files{"fixture.js": redJS, "a.js": `it('spawns', function () {
				this.timeout(0);
				const { status } = require('child_process').spawnSync('node_modules/.bin/mocha', ['fixture.js'], { stdio: 'inherit' });
				require('assert').equal(status, 1);
			});`},
		},
	}...))
}
