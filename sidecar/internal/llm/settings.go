package llm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/textfile"
)

// Defaults and bounds of the settings.
const (
	DefaultTimeout     = 2 * time.Minute
	DefaultTokenBudget = 16_000
	MinTokenBudget     = 2_000
)

const maxSettingsBytes = 64 << 10

// InsideCriticVariable is set to 1 for a critic's command and all that it starts.
const InsideCriticVariable = "LOOPLLM_CRITIC"

// Settings is the user's choice of critic. None of it comes from a repository.
type Settings struct {
	Provider    string        `yaml:"provider"`
	Model       string        `yaml:"model"`
	Required    bool          `yaml:"required"`
	Timeout     time.Duration `yaml:"timeout"`
	TokenBudget int           `yaml:"token_budget"`
	URL         string        `yaml:"url"`
	// KeyEnv names the environment variable that holds the key.
	KeyEnv  string `yaml:"key_env"`
	Command string `yaml:"command"`
	// DryRun asks refinement for placeholder text. It leaves the critic as it is.
	DryRun bool `yaml:"-"`

	home string
}

// LoadSettings reads home's config.yml, then the environment, then the flags.
// An empty flag was not given.
func LoadSettings(home, providerFlag, modelFlag string) (Settings, error) {
	settings := Settings{Timeout: DefaultTimeout, TokenBudget: DefaultTokenBudget, home: home}
	path := filepath.Join(home, "config.yml")
	if err := settings.readFile(path); err != nil {
		return Settings{}, fmt.Errorf("%s: %w", path, err)
	}
	if err := settings.readEnvironment(); err != nil {
		return Settings{}, err
	}
	settings.choose(providerFlag, modelFlag)
	switch {
	case os.Getenv(InsideCriticVariable) == "1":
		settings.Provider = ProviderNone // or a critic could start critics without end
	case settings.Provider == "" && settings.Command != "":
		settings.Provider = ProviderCommand
	case settings.Provider == "":
		settings.Provider = ProviderAgent
	}
	if err := CheckProvider(settings.Provider); err != nil {
		return Settings{}, err
	}
	return settings, nil
}

func (s *Settings) readFile(path string) error {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && info.Size() > maxSettingsBytes {
		return fmt.Errorf("it is over %d KiB", maxSettingsBytes>>10)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if raw, err = textfile.Decode(raw); err != nil {
		return err
	}
	file := struct {
		Critic Settings `yaml:"critic"`
	}{*s}
	decoder := yaml.NewDecoder(bytes.NewReader(raw))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return withoutGoTypes(err)
	}
	if *s = file.Critic; !isURL(s.Provider) {
		s.Provider = strings.ToLower(s.Provider)
	}
	switch {
	case s.Timeout <= 0:
		return errors.New("critic.timeout must be a positive duration, such as 90s")
	case s.TokenBudget < MinTokenBudget:
		return fmt.Errorf("critic.token_budget must be at least %d", MinTokenBudget)
	case s.Provider == "" && (s.URL != "" || s.KeyEnv != ""):
		return errors.New("critic.url and critic.key_env need critic.provider")
	case strings.ContainsFunc(s.KeyEnv, func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') && (r < '0' || r > '9') }):
		return errors.New("critic.key_env must be the upper-case name of an environment variable, not the key itself")
	}
	return nil
}

func withoutGoTypes(err error) error {
	var mismatch *yaml.TypeError
	if !errors.As(err, &mismatch) {
		return err
	}
	problem := mismatch.Errors[0]
	if field, _, unknown := strings.Cut(problem, " not found in type "); unknown {
		problem = strings.Replace(field, "field ", "unknown key ", 1)
	}
	return errors.New(strings.Replace(problem, "time.Duration", "a duration such as 90s", 1))
}

func (s *Settings) readEnvironment() (err error) {
	s.choose(os.Getenv("LOOPLLM_PROVIDER"), os.Getenv("LOOPLLM_MODEL"))
	s.Command = cmp.Or(os.Getenv("LOOPLLM_CRITIC_COMMAND"), s.Command)
	if value := os.Getenv("LOOPLLM_CRITIC_REQUIRED"); value != "" {
		if s.Required, err = strconv.ParseBool(value); err != nil {
			return fmt.Errorf("LOOPLLM_CRITIC_REQUIRED is %q: use true or false", value)
		}
	}
	if value := os.Getenv("LOOPLLM_CRITIC_TIMEOUT"); value != "" {
		if s.Timeout, err = time.ParseDuration(value); err != nil || s.Timeout <= 0 {
			return fmt.Errorf("LOOPLLM_CRITIC_TIMEOUT is %q: use a positive duration, such as 90s", value)
		}
	}
	return nil
}

// choose drops what belonged to a replaced provider, so that its key cannot
// reach the new one.
func (s *Settings) choose(provider, model string) {
	if provider != "" {
		if s.DryRun = provider == string(schema.ProviderMock); s.DryRun {
			return
		}
	}
	if provider != "" && s.Provider != "" && provider != s.Provider {
		s.URL, s.KeyEnv, s.Model = "", "", ""
	}
	s.Provider, s.Model = cmp.Or(provider, s.Provider), cmp.Or(model, s.Model)
}
