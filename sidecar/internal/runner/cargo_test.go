package runner

import (
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestCargo(t *testing.T) {
	testkit.Need(t, "cargo", "node")
	workspace := func(lib string) testkit.Files {
		return testkit.Files{
			"rust/Cargo.toml":      "[workspace]\nmembers = [\"cart\"]\nresolver = \"2\"\n",
			"rust/cart/Cargo.toml": "[package]\nname = \"cart\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
			"rust/cart/src/lib.rs": "#[test] fn adds() {}\n" + lib,
			"rust/cart/a.test.js":  nodeHeader + greenJS,
		}
	}
	play(t, nil, []scenario{
		{
			name: "red, before a green runner", dir: "rust/cart", command: "cargo test --lib; node --test a.test.js", exitsZero: true,
			files:  workspace("#[test] fn totals() { assert_eq!(1, 2, \"wrong total\"); }"),
			counts: [4]int{2, 1}, source: "node:test, cargo test", failures: []string{"rust/cart/src/lib.rs:2 totals: wrong total"},
		},
		{name: "early exit", dir: "rust", command: "cargo test --lib -- exits", files: workspace("#[test] fn exits() { std::process::exit(0) }"), source: "cargo test", incomplete: true, exitsZero: true},
		{name: "green", dir: "rust", command: "cargo test --lib", files: workspace(""), counts: [4]int{1}, source: "cargo test", exitsZero: true},
	})
}

func TestRustupWithNoToolchain(t *testing.T) {
	testkit.Need(t, "rustup")
	env := []string{"RUSTUP_HOME=" + t.TempDir(), "RUST_BACKTRACE=1"}
	play(t, nil, []scenario{{name: "cargo", command: `"$(dirname "$(command -v rustup)")/cargo" test`, env: env, missing: "cargo"}})
}
