// Package finding gives findings their identity.
package finding

import (
	"crypto/sha256"
	"encoding/hex"

	schema "loopllm/shared-schema"
)

// New makes a finding whose id stands for its rule and content. A waiver names
// the id, so content must hold what a person accepted and nothing that moves.
func New(rule, content, path string, line int, message, fix string) schema.Finding {
	sum := sha256.Sum256([]byte(rule + "\x00" + content))
	return schema.Finding{ID: hex.EncodeToString(sum[:6]), Rule: rule, Path: path, Line: line, Message: message, Fix: fix}
}
