package detect

import "testing"

func TestGo(t *testing.T) {
	runExamples(t, []example{
		{name: "no tests yet", files: files{"go.mod": "\ufeffmodule a\r\n"}, want: []string{"go: $ go test ./..."}},
		{
			name: "replacements are transitive, and a module without tests only compiles",
			files: files{
				"a/go.mod": "module a\nreplace x.org/b => ../b", "a/a_test.go": goTest,
				"b/go.mod": "module b\nreplace x.org/c => ../c", "b/b.go": goTest, "b/b_test.go": "//go:build e2e\n" + goTest,
				"c/go.mod": "module c", "c/c_test.go": goTest,
				"tools/go.mod": "module tools", "tools/tools.go": "//go:build tools\n" + goTest,
			},
			programs: []string{"go"},
			want: []string{
				"go-a: a$ go test ./... [a/** b/** c/**]", "go-c: c$ go test ./... [c/**]", "go-b: b$ go test ./... (command) [b/** c/**]",
			},
			note: "tools: no go tests",
		},
		{
			name: "a workspace needs no require",
			files: files{
				"go.work":  "use (\n./a\n./examples/b\n)",
				"a/go.mod": "module x.org/a", "a/a_test.go": goTest + `import "x.org/b/sub"`,
				"examples/b/go.mod": "module x.org/b", "examples/b/b_test.go": goTest,
				"c/go.mod": "module c", "c/c_test.go": goTest,
			},
			want: []string{
				"go-a: a$ go test ./... [a/** examples/b/**]", "go-c: c$ GOWORK=off go test ./... [c/**]",
				"go-b: examples/b$ go test ./... [examples/b/** a/go.mod]",
			},
		},
		{
			name:  "depending on the root means depending on everything",
			files: files{"go.mod": "module a", "a_test.go": goTest, "b/go.mod": "module b\nreplace a => ../", "b/b_test.go": goTest},
			want:  []string{"go: $ go test ./...", "go-b: b$ go test ./..."},
		},
		{
			name:  "a broken module keeps its check",
			files: files{"a/go.mod": "module (", "b/go.mod": "module b", "b/b_test.go": goTest},
			want:  []string{"go-a: a$ go test ./...", "go-b: b$ go test ./... [b/**]"}, note: "a/go.mod could not be read: go.mod:1",
		},
	})
}

func TestCargo(t *testing.T) {
	runExamples(t, []example{
		{
			name: "a workspace, a crate that it excludes, and a fuzzer",
			files: files{
				"Cargo.toml":   "[workspace]\nmembers=['a'] # all\nexclude=['b']",
				"a/Cargo.toml": "[package]", "a/src/lib.rs": "/// ```\n/// a();\n/// ```\n",
				"b/Cargo.toml": "[package]", "b/tests/b.rs": "",
				"fuzz/Cargo.toml": "[package.metadata]\ncargo-fuzz=true\n[workspace]",
			},
			programs: []string{"cargo"},
			want:     []string{"cargo: $ cargo test --workspace --no-fail-fast", "cargo-b: b$ cargo test --no-fail-fast [b/**]"},
		},
		{
			name: "workspace dependencies",
			files: files{
				"a/Cargo.toml": "[workspace.dependencies]\nb={path=\"../my b\"}", "a/src/lib.rs": rustTest,
				"my b/Cargo.toml": "[package]", "my b/src/lib.rs": "/// ```text\n/// ```\n",
			},
			programs: []string{"cargo"},
			want: []string{
				"cargo-a: a$ cargo test --workspace --no-fail-fast [a/** my b/**]", "cargo-my-b: my b$ cargo test --no-fail-fast (command) [my b/**]",
			},
		},
	})
}

func TestMavenAndGradle(t *testing.T) {
	runExamples(t, []example{
		{
			name: "Maven modules are one check",
			files: files{
				"pom.xml": `<?xml version="1.0" encoding="ISO-8859-1"?><project><name>` + "\xe9" + `</name><modules><module>a</module></modules>
					<profiles><profile><modules><module>b/pom.xml</module></modules></profile></profiles></project>`,
				"mvnw": program, "a/pom.xml": "<project/>", "b/pom.xml": "<project/>", "a/src/it/x/pom.xml": "<project/>", "build.gradle": "",
			},
			want: []string{"maven: $ ./mvnw --batch-mode --fail-at-end test"},
		},
		{
			name: "Gradle subprojects are one check, and an included build another",
			files: files{
				"app/settings.gradle.kts": `includeBuild("../lib")`, "app/gradlew": "not executable",
				"app/a/build.gradle.kts": "", "app/a/src/test/A.kt": "", "app/buildSrc/settings.gradle": "",
				"lib/build.gradle": "", "lib/src/commonTest/A.kt": "",
			},
			want: []string{"gradle-app: app$ sh ./gradlew test --continue [app/** lib/**]", "gradle-lib: lib$ gradle check --continue [lib/**]"},
		},
	})
}

func TestDotnet(t *testing.T) {
	const testProject = `<PackageReference Include="Microsoft.NET.Test.Sdk"/><ProjectReference Include="..\Lib\Lib.csproj"/>`
	runExamples(t, []example{
		{
			name: "each test project runs once",
			files: files{
				"A.sln":      `Project("{X}") = "T", "T\T.csproj", "{Y}"`,
				"My App.sln": asUTF16(`Project("{X}") = "T", "T\T.csproj", "{Y}"` + "\r\n" + `Project("{X}") = "U", "U\U.csproj", "{Z}"`),
				"T/T.csproj": testProject, "U/U.csproj": testProject, "V/V.csproj": testProject,
				"Lib/Lib.csproj": `<ProjectReference Include="..\Core\Core.csproj"/>`, "Core/Core.csproj": "",
			},
			want: []string{`dotnet: $ dotnet test "My App.sln"`, "dotnet-v: V$ dotnet test V.csproj [Core/** Lib/** V/**]"},
		},
		{
			name: "Microsoft.Testing.Platform",
			files: files{
				"global.json": `{"test":{"runner":"Microsoft.Testing.Platform"}}`,
				"A.slnx":      `<Project Path="T/A.Tests.csproj"/>`, "T/A.Tests.csproj": "",
			},
			want: []string{"dotnet: $ dotnet test --solution A.slnx"},
		},
		{name: "no tests yet", files: files{"A.csproj": ""}, want: []string{"dotnet: $ dotnet test A.csproj"}},
	})
}

func TestMake(t *testing.T) {
	runExamples(t, []example{
		{name: "test", files: files{"Makefile": "all test: a\r\n\t./a\r\n"}, want: []string{"make: $ make test"}},
		{name: "check", files: files{"Makefile": "check:\n\t./run\n", "tests/a.c": ""}, want: []string{"make: $ make check"}},
		{name: "no such target", files: files{"Makefile": ".PHONY: test\ntest := 1\ndefine x\ntest:\nendef\ncheck:\n\tlint\n"}},
		{
			name:  "a wrapper of the native check",
			files: files{"Makefile": "test: unit\nunit:\n\t@$(GO) test ./...\n", "go.mod": "module a"},
			want:  []string{"go: $ go test ./..."},
		},
		{
			name:  "a wrapper of a subfolder's",
			files: files{"Makefile": "test:\n\t$(MAKE) -C api test\n", "api/Makefile": "test:\n\t./t\n", "api/go.mod": "module a", "api/a_test.go": goTest},
			want:  []string{"go-api: api$ go test ./..."},
		},
		{
			name:  "C tests beside a binding's",
			files: files{"Makefile": "test:\n\t./t\n\tcd go && go test\n", "test.c": "", "go/go.mod": "module a", "go/a_test.go": goTest + `// #include "../test.c"`},
			want:  []string{"go-go: go$ go test ./...", "make: $ make test"},
		},
	})
}
