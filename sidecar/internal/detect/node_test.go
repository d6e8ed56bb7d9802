package detect

import (
	"maps"
	"testing"
)

func withScripts(scripts string) files {
	return files{"package.json": `{"scripts":{` + scripts + `}}`, "a.test.js": ""}
}

func merged(all ...files) files {
	sum := files{}
	for _, part := range all {
		maps.Copy(sum, part)
	}
	return sum
}

func TestNodeScripts(t *testing.T) {
	jest := withScripts(`"test":"jest"`)
	runExamples(t, []example{
		{name: "placeholder", files: withScripts(`"test":"echo \"Error: no test specified\" && exit 1","lint":"eslint ."`), note: "a.test.js is not run"},
		{name: "yarn", files: merged(jest, files{"yarn.lock": ""}), want: []string{"yarn: $ yarn test"}, note: "yarn is not on PATH"},
		{name: "bun's script", files: merged(jest, files{"bun.lock": ""}), want: []string{"bun: $ bun run test"}},
		{name: "bun's runner", files: merged(withScripts(""), files{"bun.lock": ""}), want: []string{"bun: $ bun test"}},
		{name: "node's runner", files: files{"package.json": "{}", "a.test.js": `require("node:test")`}, want: []string{"node: $ node --test"}},
		{
			name:  "the field beats the lock file",
			files: files{"package.json": asUTF16(`{"packageManager":"pnpm@9.0.0","scripts":{"//":["x"],"test":"jest"},"devDependencies":{"jest":"*"}}`), "yarn.lock": ""},
			want:  []string{"pnpm: $ pnpm test"}, note: "run `pnpm install`",
		},
		{name: "broken", files: files{"package.json": "{,"}, want: []string{"npm: $ npm test"}, note: "package.json could not be read: invalid character"},
		{name: "watching Jest", files: withScripts(`"test":"tsc && jest --watchAll"`), want: []string{"npm: $ npm test -- --watchAll=false"}},
		{name: "watching by default", files: withScripts(`"test":"react-scripts test"`), want: []string{"npm: $ CI=true npm test"}},
		{name: "a script that runs once", files: withScripts(`"test":"nodemon -x mocha","test:ci":"mocha"`), want: []string{"npm: $ npm run test:ci"}},
		{name: "no way to run once", files: withScripts(`"test":"nodemon -x mocha"`), want: []string{"npm: $ npm test"}, note: "watches files"},
		{
			name:  "read-only lint and types",
			files: withScripts(`"test":"jest","lint":"eslint .","typecheck":"tsc --noEmit","test:types":"npm run typecheck"`),
			want:  []string{"npm: $ npm test", "lint: $ npm run lint (command)", "typecheck: $ npm run typecheck (command)"},
		},
		{
			name:  "scripts that write, or may",
			files: withScripts(`"test":"jest","lint":"npm run es -- --fix","es":"eslint .","typecheck":"tsc","type-check":"./mine.sh"`),
			want:  []string{"npm: $ npm test"},
		},
		{
			name:  "scripts that the tests run",
			files: withScripts(`"pretest":"npm run lint","test":"run-s test:*","test:a":"jest","test:types":"tsc --noEmit","lint":"eslint ."`),
			want:  []string{"npm: $ npm test"},
		},
	})
}

func TestNodeWorkspaces(t *testing.T) {
	members := files{
		"p/a/package.json": `{"name":"@x/a","scripts":{"test":"vitest"}}`, "p/a/a.test.js": "",
		"p/b/package.json": `{"name":"@x/b","scripts":{"test":"vitest"}}`, "p/b/b.test.js": "",
		"p/c/package.json": `{"name":"@x/c","scripts":{"test":"vitest"}}`,
	}
	root := func(test string) files {
		return merged(members, files{"package.json": `{"workspaces":["p/*"],"scripts":{"test":"` + test + `"}}`})
	}
	const whole, a, b = "npm: $ npm test", "npm-a: p/a$ npm test [p/a/**]", "npm-b: p/b$ npm test [p/b/**]"
	aNeedsC := []string{"npm-a: p/a$ npm test [p/a/** p/c/**]", b}
	aWith := func(field string) files {
		return merged(root(""), files{"p/a/package.json": `{"scripts":{"test":"vitest"},` + field + `}`})
	}
	runExamples(t, []example{
		{name: "a check for each member with tests", files: root(""), want: []string{a, b}, note: "p/c: no node tests"},
		{name: "fan-out", files: root("npm run test --workspaces"), want: []string{whole}},
		{name: "fan-out with a cache", files: root("turbo run test"), want: []string{"npm: $ TURBO_FORCE=true npm test"}},
		{name: "fan-out to one", files: root("npm test -w @x/a"), want: []string{whole, b}},
		{name: "cd to one", files: root("cd p/b && npm test"), want: []string{whole, a}},
		{name: "fan-out of the build alone", files: root("npm run build --workspaces && mocha"), want: []string{whole, a, b}},
		{name: "a runner's option is no fan-out", files: root("yarn mocha -r setup test"), want: []string{whole, a, b}},
		{
			name:  "fan-out to a watcher",
			files: merged(root("npm test -ws"), files{"p/a/package.json": `{"scripts":{"test":"vitest --watch"}}`}),
			want:  []string{"npm-a: p/a$ npm test -- --run [p/a/**]", b},
		},
		{
			name:  "Vitest's projects",
			files: merged(root("vitest run"), files{"vitest.config.ts": "projects: ['p/*/vitest.config.ts']", "p/a/vitest.config.ts": ""}),
			want:  []string{whole, b},
		},
		{
			name:  "pnpm's workspace file",
			files: merged(members, files{"pnpm-workspace.yaml": "packages:\n  - 'p/*' # all\n  - '!p/b'\n"}),
			want:  []string{"pnpm-a: p/a$ pnpm test [p/a/**]", b},
		},
		{name: "a peer", files: aWith(`"peerDependencies":{"@x/c":"^1"}`), want: aNeedsC},
		{name: "an alias", files: aWith(`"dependencies":{"see":"workspace:@x/c@*"}`), want: aNeedsC},
		{name: "a link", files: aWith(`"devDependencies":{"see":"link:../c"}`), want: aNeedsC},
		{name: "an undeclared import", files: merged(root(""), files{"p/a/a.js": `import "@x/c/sub"`}), want: aNeedsC},
		{name: "a relative import", files: merged(root(""), files{"p/a/src/a.js": `import '../../c/x.js'`}), want: aNeedsC},
		{name: "a project reference", files: merged(root(""), files{"p/a/tsconfig.json": `{"references":[{"path":"../c"}]}`}), want: aNeedsC},
		{
			name: "an inherited path alias",
			files: merged(root(""), files{
				"p/a/tsconfig.json": `{"extends":"../../base.json",} // shared`,
				"base.json":         `{"compilerOptions":{/* all */"baseUrl":"p","paths":{"c/*":["c/src/*"]}}}`,
			}),
			want: aNeedsC,
		},
		{
			name:  "code outside any package may lead anywhere",
			files: merged(root(""), files{"p/a/a.js": `import "../../shared/x"`, "shared/x.ts": ""}),
			want:  []string{"npm-a: p/a$ npm test", b},
		},
		{
			name: "a lock file inside another check's folder",
			files: files{
				"web/package.json": `{"workspaces":["a"],"scripts":{"lint":"eslint ."}}`, "web/package-lock.json": "",
				"web/a/package.json": `{"scripts":{"test":"jest"}}`, "web/a/a.test.js": "",
			},
			want: []string{"npm-a: web/a$ npm test [web/**]", "lint-web: web$ npm run lint (command) [web/**]"},
		},
	})
}
