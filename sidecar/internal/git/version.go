package git

import (
	"context"
	"strings"
)

// Version is that of the git on PATH, such as 2.47.1.
func Version(ctx context.Context) (string, error) {
	out, err := newClient("").line(ctx, "version")
	return strings.TrimPrefix(out, "git version "), err
}
