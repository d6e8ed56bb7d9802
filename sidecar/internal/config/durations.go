package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	schema "loopllm/shared-schema"
)

// The times that hold unless the config says otherwise.
const (
	DefaultTimeout  = 30 * time.Minute
	DefaultHookWait = 30 * time.Second
)

// Timeout is how long a check may run.
func Timeout(check schema.Check) (time.Duration, error) {
	limit, err := duration(check.Timeout, DefaultTimeout)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("timeout %q must be a positive time such as 90s, 10m or 1h", check.Timeout)
	}
	return limit, nil
}

// HookWait is how long a stop hook waits when the agent claims no success. The config may be nil.
func HookWait(config *schema.Config) (time.Duration, error) {
	if config == nil {
		return DefaultHookWait, nil
	}
	wait, err := duration(config.HookWait, DefaultHookWait)
	if err != nil || wait < 0 {
		return 0, fmt.Errorf("hook_wait %q must be a time such as 0, 30s or 2m", config.HookWait)
	}
	return wait, nil
}

func duration(text string, unset time.Duration) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if text == "" {
		return unset, nil
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	return time.ParseDuration(text)
}
