package llm_test

import (
	"strings"
	"testing"

	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/testkit"
)

func TestSaveCriticKeepsTheRestOfTheFile(t *testing.T) {
	const saved = "  provider: ollama\n  model: \"1.5\"\n"
	for before, want := range map[string]string{
		"":                        "critic:\n" + saved,
		"# mine":                  "# mine\ncritic:\n" + saved,
		"critic:\n":               "critic:\n" + saved,
		"# mine\ncritic: # why\n": "# mine\ncritic: # why\n" + saved,
		"critic:\n  # slow\n  timeout: 90s # really\n":                         "critic:\n  # slow\n  timeout: 90s # really\n" + saved,
		"\ufeff# mine\r\ncritic:\r\n  required: true\r\n":                      "\ufeff" + strings.ReplaceAll("# mine\ncritic:\n  required: true\n"+saved, "\n", "\r\n"),
		"critic:\n  provider: openai\n  key_env: KEY\n  url: http://x # old\n": "critic:\n  provider: ollama\n  url: \"\" # old\n  model: \"1.5\"\n",
	} {
		home := testkit.NewFolder(t, testkit.Files{"config.yml": before})
		if err := llm.SaveCritic(home.Dir, llm.Settings{Provider: "ollama", Model: "1.5"}); err != nil {
			t.Fatal(err)
		}
		loaded, err := llm.LoadSettings(home.Dir, "", "")
		if got := home.Read("config.yml"); got != want || err != nil || loaded.Model != "1.5" {
			t.Errorf("%q became %q, want %q; loaded %+v, %v", before, got, want, loaded, err)
		}
	}
}

func TestSaveCriticLeavesABrokenFileAlone(t *testing.T) {
	for _, broken := range []string{"critic: [", "critic: ollama\n", "- a\n"} {
		home := testkit.NewFolder(t, testkit.Files{"config.yml": broken})
		if err := llm.SaveCritic(home.Dir, llm.Settings{Provider: "none"}); err == nil || home.Read("config.yml") != broken {
			t.Errorf("%q: got %v and %q", broken, err, home.Read("config.yml"))
		}
	}
}
