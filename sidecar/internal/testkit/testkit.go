// Package testkit gives tests a scratch home and real git repositories.
package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Main runs a package's tests under a scratch HOME. Call it from TestMain.
func Main(m *testing.M) int {
	home, err := os.MkdirTemp("", "loopllm-home-")
	if err == nil {
		defer os.RemoveAll(home)
		err = moveHome(home)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "testkit:", err)
		return 2
	}
	return m.Run()
}

func moveHome(home string) error {
	realHome, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	goDirs, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(goDirs)), "\n")
	env := map[string]string{
		"HOME": home, "USERPROFILE": home, "XDG_CONFIG_HOME": filepath.Join(home, ".config"),
		"GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME":     "test", "GIT_AUTHOR_EMAIL": "test@example.invalid",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.invalid",
		"GOCACHE": buildCache, "GOMODCACHE": moduleCache,
		"npm_config_update_notifier": "false",
	}
	// Toolchain managers find their installs through the home folder.
	for name, folder := range map[string]string{"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv"} {
		if os.Getenv(name) == "" {
			env[name] = filepath.Join(realHome, folder)
		}
	}
	for _, name := range []string{
		"LOOPLLM_HOME", "LOOPLLM_DB", "LOOPLLM_PROJECT", "LOOPLLM_TOKEN", "CLAUDE_PROJECT_DIR", "NO_COLOR", "PYTHONDONTWRITEBYTECODE",
		"CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "APPDATA", "OLLAMA_HOST",
		"COPILOT_CLI", "DEVIN_PROJECT_DIR", "GEMINI_SESSION_ID",
		"GH_HOST", "GH_REPO", "GH_CONFIG_DIR", "GH_TOKEN", "GH_ENTERPRISE_TOKEN",
		"GITHUB_API_URL", "GITHUB_SERVER_URL", "GITHUB_TOKEN", "GITHUB_ENTERPRISE_TOKEN",
		"LOOPLLM_PROVIDER", "LOOPLLM_MODEL", "LOOPLLM_CRITIC", "LOOPLLM_CRITIC_COMMAND", "LOOPLLM_CRITIC_REQUIRED", "LOOPLLM_CRITIC_TIMEOUT",
	} {
		if err := os.Unsetenv(name); err != nil {
			return err
		}
	}
	for name, value := range env {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// ProjectRoot is the root of this project's checkout.
func ProjectRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Need skips the test when a program is not installed. With
// LOOPLLM_TEST_ALL set, as in CI, it fails instead.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err == nil {
			continue
		}
		if os.Getenv("LOOPLLM_TEST_ALL") != "" {
			t.Fatalf("%s is not installed", program)
		}
		t.Skipf("%s is not installed", program)
	}
}

// SharedData returns the path of outside sample data, which is kept beside the
// checkout. It skips the test when the data is absent.
func SharedData(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(ProjectRoot(), "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the outside sample %s is absent", name)
	}
	return path
}
