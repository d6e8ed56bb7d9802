package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"

	schema "loopllm/shared-schema"
)

func describeMachine(ctx context.Context, l *lab) (string, error) {
	var version schema.VersionReport
	if _, err := l.loopllm(ctx, l.scratch, &version, "version"); err != nil {
		return "", err
	}
	git, err := execute(command(ctx, l.scratch, "git", "--version"))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("loopllm %s, %s, %s; %s, %d × %s. Medians of interleaved rounds; a 1 GB log is run once.",
		version.Version, version.Go, strings.TrimSpace(git.stdout), version.Platform, runtime.NumCPU(), processorName()), nil
}

func processorName() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if match := regexp.MustCompile(`(?m)^model name\s*: (.+)$`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return "CPU"
}
