package runner

import "loopllm/sidecar/internal/testreport"

// Selection is the union of some test files and some tests.
type Selection struct {
	// Files are relative to Root, and need not exist. For Go, a file stands for its package.
	Files []string
	// Tests are as an earlier Evidence reported them, perhaps from another root.
	Tests []testreport.Test
}
