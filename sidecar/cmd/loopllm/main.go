// Loopllm verifies a coding agent's work by running the project's checks itself.
package main

import (
	"os"

	"loopllm/sidecar/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
